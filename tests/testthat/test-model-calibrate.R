withr::local_seed(11)

data <- data.frame(id = 1:600, x = rnorm(600), shop = sample(40, 600, TRUE), w = runif(600, 1, 9))
data$y <- rbinom(600, 1, plogis(2 * data$x - 1))
data$class <- cut(data$x + rnorm(600), 3, c("low", "mid", "high"))
timid <- function(x, y, weights = NULL) model_linear(x, y, weights, l2 = 1)

test_that("the calibrator is that of the out-of-fold predictions, under the same design", {
  for (design in list(list(), list(group = "shop"), list(time = "id"), list(weights = "w"))) {
    given <- c(list(y ~ x, data, model = timid), design)
    rows <- do.call(cross_validate, given)$predictions
    weights <- if (!is.null(design$weights)) data$w[rows$row]
    expected <- fit_calibrator(rows$truth, rows$predicted, "beta", weights)
    expect_equal(
      predict(do.call(fit_model, c(given, calibrate = "beta")), data),
      predict(expected, predict(do.call(fit_model, given), data))
    )
  }
})

test_that("a calibrated model is still plain data, with JSON and SQL", {
  for (formula in c(y ~ x, class ~ x)) {
    fit <- fit_model(formula, data, model = timid, calibrate = "platt")
    expect_identical(round_trip(fit), fit)
    expect_equal(tidy(fit), tidy(fit_model(formula, data, model = timid)))
    expect_output(print(fit), "Calibrated by platt")
    rows <- run_sql(as_sql(fit, upload(data[1:2], "sqlite"), "sqlite", "id"), "sqlite")
    expect_equal(unlist(rows[order(rows$id), -1], use.names = FALSE), c(predict(fit, data)))
  }
})

test_that("a model of one's own is calibrated too, but a number is not", {
  own <- function(x, y) function(x) plogis(x$x / 5)
  fit <- fit_model(y ~ x, data, model = own, calibrate = "platt")
  expect_lt(mean(abs(predict(fit, data) - plogis(2 * data$x - 1))), 0.04)
  expect_refusal(fit_model(w ~ x, data, calibrate = "platt"), "argument", "numeric outcome")
  expect_refusal(fit_model(y ~ x, data, calibrate = TRUE), "argument", "calibrate")
})
