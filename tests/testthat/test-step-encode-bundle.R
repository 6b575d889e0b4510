test_that("bundling matches the worked example", {
  data <- data.frame(a = c(1, 0, 0, 2, 0), b = c(0, 2, 0, 0, 1), c = c(1, 0, 0, 0, 1))
  expect_identical(
    predict(fit_recipe(~., data, bundle_columns()), data),
    data.frame(bundle_1 = c(1, 5, 0, 2, 4), c = data$c)
  )
})
