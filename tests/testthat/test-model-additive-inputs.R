test_that("a time's hour, weekday and single days are learned on its own clock", {
  withr::local_seed(1)
  at <- as.POSIXct("2023-01-01", "America/New_York") + runif(8000, 0, 200 * 86400)
  local <- as.POSIXlt(at)
  mean <- 2 * (local$hour < 6) + (local$wday == 0) + rnorm(201)[local$yday + 1]
  data <- data.frame(at, y = mean + rnorm(8000, sd = 0.5))
  fit <- fit_model(y ~ at, data, model = model_additive)
  expect_lt(sd(predict(fit, data) - mean), 0.12)
  expect_equal(model_additive(data["at"], data$y)(data), predict(fit, data))
  expect_true(all(c("at_hour", "at (single values)") %in% tidy(fit)$term))
  later <- data.frame(
    at = as.POSIXct(c("2030-01-02 03:00", "2030-01-02 15:00"), "America/New_York")
  )
  expect_equal(-diff(predict(fit, later)), 2, tolerance = 0.1)
})

test_that("an out-of-fold code is a smooth curve, since its values tell the fold's outcomes", {
  withr::local_seed(1)
  data <- data.frame(shop = paste(sample(6, 3000, TRUE)), x = rnorm(3000))
  data$y <- as.double(data$shop) + data$x + rnorm(3000)
  fit <- fit_model(y ~ ., data, encode_target(), model = model_additive)
  shapes <- tidy(fit, detail = "shapes")
  expect_true(all(is.na(shapes$level[shapes$term == "shop"])))
  expect_equal(diff(predict(fit, data.frame(shop = paste(1:6), x = 0))), rep(1, 5), tolerance = 0.1)
})

test_that("a duration means the same in any unit", {
  withr::local_seed(1)
  data <- data.frame(waited = as.difftime(rexp(500, 0.1), units = "days"))
  fit <- fit_model(y ~ ., transform(data, y = sqrt(as.double(waited))), model = model_additive)
  expect_equal(
    predict(fit, data.frame(waited = as.difftime(216, units = "hours"))), 3, tolerance = 0.01
  )
})

test_that("a column may have the name of another's term", {
  withr::local_seed(1)
  data <- data.frame(a = sample(40, 800, TRUE), b = rnorm(800), c = rnorm(800), e = runif(800))
  y <- data$e * exp(rnorm(40)[data$a] + data$b + data$c)
  fitted <- function(data) {
    model_additive(data, y, family = "poisson", exposure = "e", pairs = 0)(data)
  }
  named <- rlang::set_names(data, c("a", "a (single values)", "log(e)", "e"))
  expect_equal(fitted(named), fitted(data))
  expect_refusal(
    model_additive(data, y, family = "poisson", exposure = "e", monotone = c(e = "decreasing")),
    "argument", "exposure"
  )
})
