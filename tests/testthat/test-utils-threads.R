test_that("a forked process can fit after a threaded fit", {
  skip_on_os("windows")
  data <- mixed_table(30000)
  fit <- function(...) tidy(fit_recipe(y ~ ., data, bin_woe()), 1)
  expected <- fit()
  expect_identical(parallel::mclapply(1:2, fit, mc.cores = 2), list(expected, expected))
})

test_that("a process that first loads the package after a fork fits on two threads", {
  skip_on_os("windows")
  skip_on_cran()
  skip_if_not_installed("callr")
  data <- mixed_table(30000)
  cuts <- function(data) {
    prepline::tidy(prepline::fit_recipe(y ~ ., data, prepline::bin_woe()), 1)$upper
  }
  environment(cuts) <- globalenv()
  in_fork <- function(data, cuts) {
    # This starts OpenMP's threads, for which a forked process would wait in vain.
    data.table::fsort(stats::runif(1e6))
    parallel::mccollect(parallel::mcparallel(cuts(data)), wait = FALSE, timeout = 60)[[1]]
  }
  expect_identical(callr::r(in_fork, list(data, cuts)), cuts(data))
})
