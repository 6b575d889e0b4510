prob <- worked$score
truth <- worked$truth

test_that("the worked example holds, with Wilson intervals", {
  curve <- curve_calibration(truth, prob, bins = 5)
  expect_identical(curve$n, c(1, 4, 5, 5, 5))
  expect_equal(curve$predicted, c(0.18, 0.3225, 0.564, 0.738, 0.874))
  expect_equal(curve$observed, c(0, 0, 0.2, 0.6, 0.8))
  interval <- suppressWarnings(prop.test(3, 5, correct = FALSE))$conf.int
  expect_equal(c(curve$conf_low[[4]], curve$conf_high[[4]]), c(interval))
  expect_output(print(curve), "event 1")
  expect_draws(plot(curve))
})

test_that("quantile bins keep ties together, and edges fall to the left", {
  expect_identical(curve_calibration(truth, prob, 4, "quantile")$events, c(0, 1, 3, 4))
  expect_identical(curve_calibration(truth, rep(1:2 / 4, c(16, 4)), 10, "quantile")$n, c(16, 4))
  expect_identical(curve_calibration(c(0, 0, 0), c(0, 0.3, 1))$bin, c(1L, 3L, 10L))
})

test_that("weights act as repeated rows, and other scores are refused", {
  weights <- rep(0:3, 5)
  expect_equal(
    curve_calibration(truth, prob, 4, "quantile", weights = weights),
    curve_calibration(rep(truth, weights), rep(prob, weights), 4, "quantile")
  )
  expect_refusal(curve_calibration(truth, qlogis(prob)), "argument", "response")
})

test_that("the CORP band holds a calibrated model, and not a distorted one", {
  withr::local_seed(1)
  prob <- runif(3000)
  truth <- rbinom(3000, 1, prob)
  stream <- .Random.seed
  inside <- function(prob) {
    curve <- curve_calibration(truth, prob, method = "corp")
    band <- attr(curve, "band")
    fitted <- curve$observed[findInterval(band$predicted, curve$lower)]
    mean(fitted >= band$low & fitted <= band$high)
  }
  expect_gt(inside(prob), 0.85)
  expect_lt(inside(prob^2), 0.2)
  expect_identical(.Random.seed, stream)
  expect_equal(on_worked(curve_calibration, method = "corp")$observed, c(0, 1 / 6, 2 / 3, 1))
  for (method in c("corp", "width")) {
    expect_draws(plot(curve_calibration(truth, list(a = prob, b = prob^2), method = method)))
  }
})

test_that("intervals are as wide as the sample's own counts make them", {
  y <- rep(1:0, c(30, 50))
  curve <- curve_calibration(y, rep(0.06, 80), weights = sampling_weights(10 - 9 * y))
  sampled <- prop.test(30, 80, correct = FALSE)$conf.int
  expect_equal(c(curve$conf_low, curve$conf_high), plogis(qlogis(c(sampled)) - log(10)))
  x <- random_scores(1)
  at <- rep(1:300, 4)
  for (method in c("width", "quantile", "corp")) {
    copied <- curve_calibration(x$truth[at], x$prob[at], method = method, group = at)
    plain <- curve_calibration(x$truth, x$prob, method = method)
    expect_equal(copied$conf_low, plain$conf_low)
    expect_equal(attr(copied, "band"), attr(plain, "band"))
  }
})
