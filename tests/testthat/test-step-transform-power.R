power_of <- function(x, ...) step_table(data.frame(x = x), transform_power(...), ~x)$lambda
v <- c(1, 2, 3, 4, 10)
w <- c(-3, -1, 0, 2, 10)

test_that("power transforms match the worked examples and MASS", {
  expect_equal(reshaped(v, transform_power(method = "box_cox", lambda = 0.5)), 2 * (sqrt(v) - 1))
  expect_equal(reshaped(w, transform_power(lambda = 0)), c(-7.5, -1.5, 0, log(3), log(11)))
  expect_equal(reshaped(w, transform_power(lambda = 2)), c(-log(4), -log(2), 0, 4, 60))
  expect_equal(power_of(v, method = "box_cox"), -0.12072, tolerance = 1e-4)
  expect_equal(
    power_of(v, method = "box_cox", criterion = "correlation"), -0.15225,
    tolerance = 1e-3
  )
  expect_equal(power_of(w), 0.52245, tolerance = 1e-4)
  expect_equal(reshaped(v, transform_power(method = "log_mean")), log(v / 4 + 0.6))
  expect_equal(reshaped(v, transform_power(method = "rank_normal")), qnorm((1:5 - 0.5) / 5))
  expect_refusal(reshaped(w, transform_power(method = "box_cox")), "range", "`x`")
  expect_equal(power_of(package_data("Boston", "MASS")$lstat), 0.15371, tolerance = 1e-4)
  x <- withr::with_seed(1, rgamma(30000, 2))
  profile <- MASS::boxcox(x ~ 1, lambda = seq(0.25, 0.35, 0.0005), plotit = FALSE)
  expect_lt(abs(power_of(x, method = "box_cox") - profile$x[[which.max(profile$y)]]), 0.001)
})

test_that("every transform can be undone, on the outcome too", {
  for (method in c("yeo_johnson", "box_cox", "rank_normal", names(fixed_transforms))) {
    rec <- fit_recipe(
      dist ~ speed, cars, transform_power(speed, dist, method = method), scale_columns(dist)
    )
    prepared <- predict(rec, cars)
    expect_equal(sd(prepared$dist), 1)
    if (method != "exp") expect_equal(restore_outcome(rec, prepared$dist), cars$dist)
    expect_equal(restore_columns(rec, prepared)$speed, cars$speed)
  }
  rec <- fit_recipe(
    weight ~ feed, chickwts, transform_power(weight, method = "log"), encode_target(smoothing = 0)
  )
  expect_equal(apply_to(rec, chickwts)$feed, ave(log(chickwts$weight), chickwts$feed))
  expect_equal(update(rec, chickwts), rec)
  expect_identical(
    predict(fit_recipe(dist ~ ., cars, scale_columns(everything())), cars)$dist, cars$dist
  )
})

test_that("large values that a power would squeeze together stay apart, and can be restored", {
  withr::local_seed(5)
  data <- data.frame(x = 1, y = 2e5 + rlnorm(400, 10.5, 0.9))
  rec <- fit_recipe(y ~ x, data, transform_power(y))
  result <- predict(rec, data)$y
  expect_equal(abs(cor(result, data$y^tidy(rec, 1)$lambda)), 1, tolerance = 1e-6)
  expect_equal(sd(result), 1, tolerance = 0.01)
  expect_equal(restore_outcome(rec, result), data$y, tolerance = 1e-6)
})
