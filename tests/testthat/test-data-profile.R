v <- data.frame(x = c(1, 2, 3, 4, 10))

test_that("the statistics match the worked examples and base R", {
  profile <- profile_data(transform(v, g = c("a", "b", "b", NA, "b")))
  expect_equal(
    unlist(profile[1, c("mean", "sd", "min", "q1", "median", "q3", "max", "skewness", "kurtosis")]),
    c(4, sd(v$x), quantile(v$x), 1.697056, 3.152),
    tolerance = 1e-6, ignore_attr = TRUE
  )
  expect_equal(
    as.list(profile[2, c("missing", "distinct", "mode")]), list(0.2, 2, "b"),
    ignore_attr = TRUE
  )
  expect_equal(
    unlist(profile_centers(v)[-(1:3)], use.names = FALSE),
    c(2.992556, 2.290076, 3, 3, 12.5, 10, 1.138420, 1.697056, 0.814587, -0.212, 3.152, -1.21568),
    tolerance = 1e-6
  )
})
