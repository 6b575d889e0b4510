test_that("no export masks one of base R, tidymodels or caret", {
  others <- c(
    "base", "stats", "utils", "graphics", "caret", "dials", "dplyr", "ggplot2", "parsnip", "purrr",
    "recipes", "rsample", "testthat", "tidyr", "tune", "workflows", "yardstick"
  )
  others <- Filter(function(package) requireNamespace(package, quietly = TRUE), others)
  shared <- intersect(getNamespaceExports("prepline"), unlist(lapply(others, getNamespaceExports)))
  expect_identical(setdiff(shared, "tidy"), character())
})
