test_that("lags and differences follow the worked examples", {
  lags <- add_lags(m, time = day, lags = 3:5)
  expect_identical(on_fixture(lags)[1:2], list(gap(3, fixture$m[1:9]), gap(4, fixture$y[1:8])))
  means <- function(...) on_fixture(list(lags, add_row_stats(m_lag_4, m_lag_5, ...)))[[4]]
  expect_equal(means(), gap(4, 2400, 2600, 2650, 2695, 2750, 2555, 2625, 2725))
  expect_equal(
    means(weights = 1:2, normalize = FALSE), gap(4, 2400, 3800, 4050, 3945, 4195, 3860, 3875, 4100)
  )
  expect_identical(
    on_fixture(add_differences(m, time = day, lag = 4, spans = 1:2)),
    list(gap(5, 400, -300, 390, -280, -110, 250, -50), gap(6, 100, 90, 110, -390, 140, 200))
  )
})
