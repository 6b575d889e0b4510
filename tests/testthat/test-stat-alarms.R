alarms <- function(truth, predicted, period, is_number = FALSE, weights = 1, ...) {
  weights <- rep_len(weights, length(truth))
  rows <- drift_rows(period, unique(period), weights, truth, is_number, alarm_limits(list(...)))
  stack_tables(lapply(known_by_sample(rows), calibration_gap, rows, predicted))
}

test_that("the calibration alarm holds its level for rare events and for skewed numbers", {
  withr::local_seed(1)
  period <- rep(1:300, each = 90)
  p <- plogis(rnorm(27000, -3))
  level <- function(...) mean(alarms(..., calibration = 0, alpha = 0.05)$is_alarm)
  expect_lte(level(rbinom(27000, 1, p), p, period), 0.05)
  expect_lte(level(rexp(27000, 1 / p), p, period, TRUE), 0.05)
})

test_that("the gap sees a wrong slope, and a trivial gap in a huge period is no alarm", {
  p <- rep(c(0.1, 0.2, 0.3), each = 2)
  on <- function(events) {
    alarms(rep(1:0, 3), p, rep(1L, 6), weights = c(rbind(events, 1e5 - events)))
  }
  expect_equal(on(c(2e4, 2e4, 2e4)), new_table(gap = 1 / 3, is_alarm = TRUE))
  expect_equal(on(c(1.05e4, 2.1e4, 3.15e4)), new_table(gap = 0.05, is_alarm = FALSE))
})
