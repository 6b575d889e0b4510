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
