round_trip <- function(x) {
  path <- withr::local_tempfile(fileext = ".json")
  write_recipe(x, path)
  read_recipe(path)
}

test_that("values come back bit for bit", {
  numbers <- withr::with_seed(1, readBin(as.raw(sample(0:255, 8e4, TRUE)), "double", 1e4))
  values <- list(
    numbers = numbers[is.finite(numbers)],
    edges = c(-0, 1, 2^53, 5e-324, .Machine$double.xmax, 0.1 + 0.2, Inf, -Inf, NA, NaN),
    whole = 3, integer = c(1L, NA), flags = NA, empty = character(), none = NULL,
    text = c(hostile_levels, NA, "\001"), named = c(a = 1),
    nested = list(list(), list(1, "a"), NULL),
    odd = list(`$type` = "x"), table = new_table(a = 1:2, b = c("NA", NA))
  )
  json <- jsonlite::toJSON(
    encode_value(values),
    auto_unbox = TRUE, json_verbatim = TRUE, na = "null"
  )
  expect_true(identical(decode_value(jsonlite::parse_json(json)), values, num.eq = FALSE))
})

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

test_that("a failed write leaves the earlier file and nothing else", {
  folder <- withr::local_tempdir()
  path <- file.path(folder, "fit.json")
  writeLines("earlier", path)
  half <- function(file) {
    writeLines("half", file)
    stop("disk full")
  }
  expect_refusal(write_atomically(path, half), "file")
  expect_identical(readLines(path), "earlier")
  expect_identical(list.files(folder, all.files = TRUE, no.. = TRUE), "fit.json")
  expect_refusal(write_recipe(fit_recipe(~., cars), file.path(folder, "no", "fit.json")), "file")
})
