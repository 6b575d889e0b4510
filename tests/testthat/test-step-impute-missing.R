test_that("methods and values must suit their columns", {
  expect_refusal(imputed("a", x, method = "mean"), "type", "`x`")
  expect_refusal(imputed(1, x, value = "none"), "type", "`x`")
  expect_refusal(impute_missing(method = "constant"), "argument", "value")
})

test_that("64-bit integers are read as numbers", {
  skip_if_not_installed("bit64")
  expect_identical(imputed(bit64::as.integer64(c(2, 4, NA)), method = "mean"), c(2, 4, 3))
})

test_that("fills can lie out of range, be a level, or come with indicators", {
  expect_identical(imputed(c(2, NA, 5), method = "below"), c(2, -2, 5))
  expect_identical(imputed(c("missing", NA), method = "level"), c("missing", "missing_"))
  data <- data.frame(a = c(1, NA), b = 1:2)
  expect_identical(
    predict(fit_recipe(~., data, impute_missing(indicators = TRUE)), data),
    data.frame(a = c(1, 1), a_missing = c(0, 1), b = c(1, 2))
  )
})

test_that("filled text is a plain vector, however R stores the column", {
  columns <- list(
    plain = c("1", "1", NA), labelled = structure(c("1", "1", NA), label = "Grade"),
    deferred = as.character(c(1L, 1L, NA))
  )
  data <- list2DF(columns)
  result <- predict(fit_recipe(~., data, impute_missing()), data)
  expect_identical(unname(as.list(result)), rep(list(c("1", "1", "1")), 3))
  expect_true(all(is.na(data[3, ])))
})

test_that("a column to fill by need not be a predictor, and an indicator avoids a taken name", {
  data <- data.frame(x = c(2, NA, 8, NA), x_missing = 7, area = c("n", "n", "s", "s"))
  rec <- fit_recipe(~ . - area, data, impute_missing(by = area, indicators = TRUE))
  expect_identical(rec$outputs, c("x", "x_missing_2", "x_missing"))
  expect_identical(predict(update(rec, data), data)$x, c(2, 2, 8, 8))
})
