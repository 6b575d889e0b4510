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
