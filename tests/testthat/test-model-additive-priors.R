test_that("every kernel is a covariance, and the smooth ones average 0 with the variance 1", {
  n <- c(50, 3, 8, 1, 20, 9, 4)
  prior <- smooth_prior(c(0, 1, 2, 30, 400, 5), n, c(TRUE, logical(5)))
  kernels <- asplit(array(prior$kernels, c(7, 7, length(prior$kinds))), 3)
  expect_identical(prior_kinds[prior$kinds], c("line", "rank", "curve", "walk", "spike", "missing"))
  shares <- c(proportions(n[1:6]), 0)
  for (kernel in kernels) expect_gt(min(eigen(kernel)$values), -1e-10)
  for (kernel in kernels[1:4]) {
    expect_equal(c(shares %*% kernel %*% shares, sum(shares * diag(kernel))), 0:1, tolerance = 1e-6)
  }
})
