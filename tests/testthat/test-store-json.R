test_that("scorecards, edits and every kind of outcome come back identical", {
  data <- portfolio()
  card <- edit_bins(fit_scorecard(y ~ ., data), data, job, split = "nurse", reason = "policy")
  fits <- list(
    card, update(card, data, refit = "intercept"), fit_recipe(~., data),
    suppressWarnings(fit_scorecard(y ~ noise, data)),
    fit_recipe(job ~ age, data, bin_woe()), fit_recipe(age ~ job, data, encode_target())
  )
  for (fit in fits) expect_identical(round_trip(fit), fit)
})

test_that("a truncated, foreign or newer file is a clear error", {
  path <- withr::local_tempfile()
  write_recipe(fit_recipe(mpg ~ wt, mtcars, scale_columns()), path)
  lines <- readLines(path)
  read <- function(lines) {
    writeLines(lines, path)
    read_recipe(path)
  }
  expect_refusal(read(utils::head(lines, -3)), "damaged", "not complete")
  expect_refusal(read(character()), "damaged")
  expect_refusal(read("[1, 2]"), "damaged", "not a fit")
  expect_refusal(read(sub("\"version\": 2", "\"version\": 3", lines)), "version", "upgrade")
  expect_refusal(read(sub("\"affine\"", "\"system\"", lines)), "damaged", "type")
  expect_refusal(update(read(sub("\"scale_columns\"", "\"quit\"", lines)), mtcars), "step", "quit")
  expect_refusal(read_recipe(tempfile()), "file")
})
