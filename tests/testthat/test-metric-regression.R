values <- function(names, truth, predicted, ...) {
  sapply(paste0("metric_", names), function(name) get(name)(truth, predicted, ...))
}

test_that("R squared and the scale-dependent errors follow the worked examples", {
  truth <- (0:6)^2
  fits <- list(6 * 0:6 - 5, truth, rep(13, 7), rep(9, 7))
  expect_near(lapply(fits, metric_r_squared, truth = truth), c(.923077, 1, 0, -.102564))
  expect_near(metric_r_squared(truth, fits[[1]], parameters = 2), .907692)
  sizes <- c("rmse", "mae", "mdae")
  expect_near(values(sizes, rep(100, 10), rep(300, 10)), rep(200, 3))
  expect_near(values(sizes, rep(100, 10), c(rep(100, 9), 1000)), c(284.604989, 90, 0))
  expect_near(values(c("mse", "msle", "rmsle"), 1000, 600), c(160000, .260263, .510160))
  expect_near(values(c("msle", "rmsle"), 1000, 1400), c(.113022, .336187))
})

test_that("percentage errors follow the worked examples", {
  truth <- c(30, 20, 20, 30, 10, 30, 1, 2, 0.1, 1, 0, 1, 50)
  predicted <- c(30, 30, 10, 300, 20, 20, 2, 1, 1, 0.1, 1, 0, 60)
  for (metric in list(metric_mape, metric_mdape, metric_wape, metric_rmspe, metric_rmdspe)) {
    expected <- c(0, .5, .5, 9, 1, 1 / 3, 1, .5, 9, .9, 2^52, 1, .2)
    expect_near(Map(metric, truth, predicted, guard = 2^-52), expected)
  }
  symmetric <- c(0, .4, 2 / 3, 18 / 11, 2 / 3, .4, 2 / 3, 2 / 3, 18 / 11, 18 / 11, 2, 2, 2 / 11)
  expect_near(Map(metric_smdape, truth, predicted), symmetric)
  expect_near(Map(metric_smape, truth, predicted, method = "armstrong"), symmetric)
  five <- function(a, f) {
    forms <- sapply(c("half", "pooled"), function(form) metric_smape(a, f, method = form))
    c(values(c("mape", "wape", "rmspe"), a, f), forms)
  }
  u <- c(3, 4, 3, 6:12)
  v <- c(1, 2, 5, 4:9, 12)
  expect_near(five(u, v), c(.330642, .246575, .389432, .19289683, .13636364))
  expect_near(five(v, u), c(.539127, .305085, .766461, .19289683, .13636364))
  days <- function(f) {
    c(values(c("mape", "wape"), c(50, 1, 50), f), metric_wape(c(50, 1, 50), f, c(8, 1, 1)))
  }
  expect_near(
    c(days(c(55, 2, 50)), days(c(50, 12, 80))),
    c(.366667, .059406, 1 / 11, 3.866667, .405941, 1 / 11)
  )
  products <- function(f, a = c(1e5, 1e8)) {
    c(values(c("mape", "smape", "wape", "mrae"), a, f), metric_mase(a, f, training = c(8e4, 9.5e7)))
  }
  expect_near(products(c(1.2e5, 1.01e8)), c(.105, .09588422, .010190, .010010, .005373))
  expect_near(products(c(1.1e5, 1.05e8)), c(.075, .0720093, .050050, .050050, .026391))
  expect_near(products(c(1.2e5, 1.0002e8)), c(.1001, .09100908, .000400, .000200, .000211))
})

test_that("the error patterns hold", {
  names <- c("rmse", "mae", "mdae", "rmsle", "mape", "mdape", "smdape", "wape", "rmspe", "rmdspe")
  pattern <- function(a, f) {
    c(values(names, a, f), metric_smape(a, f) / 2, metric_mrae(a, f, benchmark = rep(mean(a), 10)))
  }
  expect_near(
    pattern(3:12, 1:10),
    c(2, 2, 2, .362787, .320642, .267857, .309524, .266667, .354952, .268452, .201988, 1.429841)
  )
  expect_near(
    pattern(c(1:9, 30), 1:10),
    c(6.324555, 2, 0, .327641, .066667, 0, 0, .266667, .210819, 0, .05, .088889)
  )
  expect_near(
    pattern(c(1:6, 25, 8, 9, 30), c(1:6, 45, 8:10)),
    c(8.944272, 4, 0, .374033, .146667, 0, 0, .430108, .329309, 0, .078571, .224007)
  )
  expect_near(
    pattern(1:10, 3:12),
    c(2, 2, 2, .362787, .585794, .366667, .309524, .363636, .787342, .368179, .201988, 1.429841)
  )
  expect_near(
    pattern(1:10, c(1:9, 30)),
    c(6.324555, 2, 0, .327641, .2, 0, 0, .363636, .632456, 0, .05, .444444)
  )
})

test_that("relative and scaled errors follow the worked examples", {
  truth <- c(64, 76, 35, 33, 29, 35, 47)
  forecast <- c(90, 101, 44, 32, 31, 44, 102)
  relative <- function(...) {
    values(c("mrae", "mdrae", "gmrae", "relative_mae", "relative_rmse"), truth, forecast, ...)
  }
  benchmark <- c(68, 75, 33, 54, 37, 38, 50)
  expect_near(relative(benchmark = benchmark), c(8.232993, 4.5, 2.414785, 3.02381, 2.873881))
  exact <- replace(benchmark, 1, 64)
  expect_near(
    relative(benchmark = exact, guard = 2^-52) / c(1.672766e16, 4.5, 507.119, 3.342105, 2.9171),
    rep(1, 5)
  )
  expect_near(relative(benchmark = exact, guard = 1e-10)[[3]], 78.969, 1e-3)
  expect_near(relative()[1:2], c(1.564363, 1))
  scaled <- function(metric, ...) {
    metric(truth, c(65, 67, 36, 34, 100, 36, 48), training = c(54, 66, 25, 23, 19, 25, 37), ...)
  }
  expect_near(c(scaled(metric_mase), scaled(metric_mase, period = 2)), c(.946197, .619534))
  expect_near(c(scaled(metric_mdase), scaled(metric_mdase, scale = "median")), c(.077922, 1 / 9))
})

test_that("zeros, gaps and weights follow the stated rules", {
  expect_identical(unname(values(c("mape", "smape", "wape", "r_squared"), 0, 0)), c(0, 0, 0, 1))
  expect_warning(value <- metric_mape(0:1, c(1, 1)), "guard", class = "prepline_warning_undefined")
  expect_identical(value, Inf)
  expect_refusal(metric_rmsle(1, -2), "argument", "predicted")
  expect_refusal(metric_mae(c(1, NA), 1:2), "missing", "na_rm")
  expect_refusal(metric_mase(1, 1), "argument", "training")
  for (weights in list(c(0, 2, 1, 3), c(0, 2, 2, 3))) {
    truth <- c(0, 4, 9, 5)
    predicted <- c(1, 2, 8, 9)
    expect_equal(
      values(names(error_metrics), truth, predicted, weights),
      values(names(error_metrics), rep(truth, weights), rep(predicted, weights))
    )
  }
})
