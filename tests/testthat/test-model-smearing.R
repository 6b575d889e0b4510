withr::local_seed(8)

data <- data.frame(x = runif(1500), day = 1:1500, w = runif(1500, 0.2, 3))
data$y <- exp(2 * data$x + rexp(1500, 2) + rnorm(1500, sd = 0.6))
by_lm <- function(x, y, weights = NULL) {
  fit <- lm(y ~ ., cbind(x, y), weights = weights)
  function(x) predict(fit, x)
}

test_that("a logged outcome is predicted by Duan's estimate, with any model", {
  reference <- lm(log(y) ~ x, data, weights = w)
  expected <- unname(exp(fitted(reference)) * weighted.mean(exp(resid(reference)), data$w))
  for (model in c(model_linear, by_lm)) {
    fit <- fit_model(y ~ x, data, transform_power(y, method = "log"), model = model, weights = w)
    expect_equal(predict(fit, data), expected, tolerance = 1e-6)
  }
})

test_that("other transforms, and chains of them, keep the mean too", {
  plans <- list(
    transform_power(y, method = "sqrt"), transform_power(y, method = "rank_normal"),
    list(transform_power(y, method = "yeo_johnson"), scale_columns(y)),
    list(transform_power(y, method = "log"), add_trend(y, time = day, remove = "subtract"))
  )
  for (plan in plans) {
    fit <- fit_model(y ~ x, data, plan)
    expect_equal(mean(predict(fit, data)), mean(data$y), tolerance = 0.1)
    expect_equal(predict(round_trip(fit), data), predict(fit, data))
  }
  rows <- cross_validate(y ~ x, data, plans[[1]], model = by_lm)$predictions
  expect_equal(mean(rows$predicted), mean(rows$truth), tolerance = 0.02)
})

test_that("no shift goes past the pole of an inverse", {
  fit <- fit_model(y ~ x, data, transform_power(y, method = "box_cox", lambda = -0.3))
  expect_true(all(predict(fit, data) > min(data$y) & predict(fit, data) < max(data$y)))
})

test_that("a straight inverse needs no smearing, and an exact fit gets none", {
  zero <- function(x, y) function(x) rep(1, nrow(x))
  expect_null(fit_model(y ~ x, data, scale_columns(y), model = zero)$trained$smearing)
  exact <- transform(data, y = exp(x))
  fit <- fit_model(y ~ x, exact, transform_power(y, method = "log"))
  expect_equal(predict(fit, exact), exact$y)
})

test_that("the points of a sample have its moments", {
  points <- gauss_points(data$x, data$w, 4)
  for (k in 0:7) {
    expect_equal(sum(points$weights * points$shifts^k), weighted.mean(data$x^k, data$w))
  }
  expect_equal(gauss_points(c(1, 1, 5), rep(1, 3), 8), list(shifts = c(5, 1), weights = 1:2 / 3))
})
