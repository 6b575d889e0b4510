drift_of <- function(counts) {
  card <- fit_scorecard(y ~ x, from_counts(c("a", "b"), c(450, 300), c(50, 200)))
  monitor(card, data.frame(x = rep(c("a", "b"), counts)))$columns
}

test_that("drift needs a PSI of 0.1 that is also beyond chance", {
  few <- drift_of(c(15, 5))
  many <- drift_of(c(1500, 500))
  slight <- drift_of(c(6000, 4000))
  expect_equal(c(few$psi, many$psi, slight$psi), c(log(3) / 4, log(3) / 4, log(1.5) / 10))
  expect_identical(c(few$drift, many$drift, slight$drift), c(FALSE, TRUE, FALSE))
})

test_that("an empty bin counts as half a row", {
  shares <- c(100, 0.5) / 100
  expect_equal(drift_of(c(100, 0))$psi, sum((shares - 0.5) * log(shares / 0.5)))
})

test_that("chance is judged by what weighted rows are worth", {
  weights <- as_weights(sampling_weights(rep(c(200, 1, 200, 1), c(9, 500, 3, 500))), 1012)
  bin <- rep(1:2, c(509, 503))
  drift <- function(w) {
    measure_drift(drift_rows(rep(1L, 1012), "a", w, bin * NA), bin, c(5000, 5000))
  }
  expect_gt(drift(weights)$samples$psi, 0.1)
  expect_false(drift(weights)$samples$drift)
  expect_true(drift(round(weights / min(weights)))$samples$drift)
  outcome <- rep(c(0, 1, 0, 1), c(9, 500, 3, 500))
  bins <- measure_drift(drift_rows(rep(1L, 1012), "a", weights, outcome), bin, c(1, 1))$bins
  expect_equal(c(bins$known, bins$events), c(509, 503, 500, 500))
})
