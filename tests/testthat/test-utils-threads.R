test_that("a forked process can fit after a threaded fit", {
  skip_on_os("windows")
  data <- mixed_table(30000)
  fit <- function(...) tidy(fit_recipe(y ~ ., data, bin_woe()), 1)
  expected <- fit()
  expect_identical(parallel::mclapply(1:2, fit, mc.cores = 2), list(expected, expected))
})
