reshaped <- function(x, step, new = x) {
  predict(fit_recipe(~x, data.frame(x = x), step), data.frame(x = new))$x
}
power_of <- function(x, ...) step_table(data.frame(x = x), transform_power(...), ~x)$lambda
v <- c(1, 2, 3, 4, 10)
w <- c(-3, -1, 0, 2, 10)

test_that("clipping matches the worked examples and base R", {
  x <- c(1:9, 100)
  bounds <- function(...) reshaped(x, clip_outliers(...), c(-Inf, Inf))
  expect_equal(bounds(probs = c(0.1, 0.9)), c(1.9, 18.1))
  expect_equal(bounds(method = "order", probs = c(0.1, 0.9)), c(2, 9))
  expect_equal(bounds(method = "fence"), c(-3.5, 14.5))
  expect_equal(bounds(method = "fence", probs = c(0, 0.8), k = 1.15), c(-7.28, 16.48))
  expect_equal(bounds(method = "sd"), mean(x) + c(-3, 3) * sd(x))
  expect_equal(bounds(method = "mad", side = "upper"), c(-Inf, median(x) + 3 * mad(x)))
  expect_identical(reshaped(c(rep(0, 999), 1), clip_outliers(), c(1, 5, NA)), c(1, 1, NA))
})

test_that("each scaler matches the worked example", {
  scaled <- function(...) reshaped(v, scale_columns(...))
  expect_equal(scaled(population = TRUE), (v - 4) / sqrt(10))
  expect_equal(scaled(method = "two_sd"), c(scale(v)) / 2)
  expect_equal(scaled(method = "mean_range"), c(-3, -2, -1, 0, 6) / 9)
  expect_equal(scaled(method = "min_max", range = c(-1, 1)), c(0, 1, 2, 3, 9) / 4.5 - 1)
  expect_equal(scaled(method = "robust"), c(-1, -0.5, 0, 0.5, 3.5))
  expect_equal(reshaped(c(-2, 0, 1), scale_columns(method = "max_abs")), c(-1, 0, 0.5))
})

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

test_that("extreme powers and constants stay finite and in order", {
  for (x in list(c(3010, 3018, 3019, 3020, 3020, 3021), c(3010, 3010, 3011, 3012, 3013, 3040))) {
    result <- reshaped(x, transform_power(), c(unique(x), 6000))
    expect_true(all(is.finite(result), diff(result) > 0))
  }
  expect_identical(reshaped(rep(0.1, 9), transform_power()), rep(0.1, 9))
  expect_identical(reshaped(rep(0.1, 9), scale_columns(method = "min_max")), rep(0, 9))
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

test_that("rows are normalised as in the worked examples", {
  rows <- rbind(c(45, 30), c(12, -340), c(0, 0), c(NA, 2))
  normalised <- function(norm) {
    unname(
      predict(fit_recipe(~., rows, normalize_rows(norm = norm)), rows)
    )
  }
  expect_equal(normalised("l2")[1:2, ], rows[1:2, ] / sqrt(rowSums(rows[1:2, ]^2)))
  expect_equal(normalised("l1")[c(1, 3, 4), ], rbind(c(0.6, 0.4), 0, c(NA, 1)))
  expect_equal(normalised("max")[2, ], c(12 / 340, -1))
})

test_that("a sparse matrix stays sparse where zeros stay zeros, and is refused elsewhere", {
  skip_if_not_installed("Matrix")
  sparse <- withr::with_seed(1, Matrix::rsparsematrix(60, 8, 0.2))
  plan <- list(
    drop_nzv(), transform_power(method = "sqrt"), scale_columns(method = "max_abs"),
    normalize_rows()
  )
  result <- predict(fit_recipe(~., sparse, plan), sparse)
  expect_s4_class(result, "dgCMatrix")
  expect_true(methods::validObject(result))
  dense <- as.matrix(sparse)
  expect_equal(as.matrix(result), predict(fit_recipe(~., dense, plan), dense))
  expect_refusal(fit_recipe(~., sparse, scale_columns()), "sparse", "V1")
  expect_refusal(fit_recipe(~., sparse, drop_correlated()), "sparse")
})
