test_that("a weighted median error is median() of repeated rows, at any scale of the weights", {
  withr::local_seed(1)
  for (round in 1:30) {
    error <- rnorm(6)
    weights <- sample(3, 6, TRUE)
    expected <- median(rep(abs(error), weights))
    for (scale in c(1, 0.1, 1e6 / 3)) {
      expect_equal(metric_mdae(double(6), error, weights * scale), expected)
    }
  }
})

test_that("percentage errors divide by the size of a negative outcome", {
  truth <- c(-10, 4, -2)
  predicted <- c(-8, 5, 2)
  expect_equal(metric_mape(truth, predicted), mean(c(2 / 10, 1 / 4, 4 / 2)))
  expect_equal(metric_wape(truth, predicted), 7 / 16)
  expect_equal(metric_smape(truth, predicted), mean(c(4 / 18, 2 / 9, 8 / 4)))
})
