test_that("Holt-Winters follows the worked example", {
  step <- function(...) add_holt_winters(time = month, period = 12, season = "multiplicative", ...)
  rec <- fit_recipe(y ~ ., air[1:108, ], step(alpha = 0, beta = 0.4, gamma = 1))
  expect_near(predict(rec, air)[[1]][12:14], c(NA, 123.3153, 129.8219), 1e-4)
  forecast <- predict(rec, air[109:144, 1, drop = FALSE])[[1]]
  expect_near(forecast[c(1:3, 12)], c(332.5996, 317.7395, 375.7068, 353.8583), 1e-4)
  expect_near(metric_rmse(air$y[109:144], forecast), 33.02, 0.005)
  fitted <- added(air, step(), formula = y ~ .)[[1]][-(1:12)]
  expect_lt(
    sum((fitted - air$y[-(1:12)])^2),
    1.05 * HoltWinters(AirPassengers, seasonal = "multiplicative")$SSE
  )
})

test_that("a Holt-Winters feature of noise tells nothing of the training rows' own outcomes", {
  withr::local_seed(1)
  data <- data.frame(s = rep(1:40, each = 36), t = 1:36, y = rnorm(1440))
  forecast <- added(data, add_holt_winters(time = t, by = s, period = 12), formula = y ~ .)[[1]]
  expect_lt(cor(forecast, data$y, use = "complete"), 0.15)
})
