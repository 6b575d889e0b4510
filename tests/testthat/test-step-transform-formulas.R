test_that("extreme powers and constants stay finite and in order", {
  for (x in list(c(3010, 3018, 3019, 3020, 3020, 3021), c(3010, 3010, 3011, 3012, 3013, 3040))) {
    result <- reshaped(x, transform_power(), c(unique(x), 6000))
    expect_true(all(is.finite(result), diff(result) > 0))
  }
  expect_identical(reshaped(rep(0.1, 9), transform_power()), rep(0.1, 9))
  expect_identical(reshaped(rep(0.1, 9), scale_columns(method = "min_max")), rep(0, 9))
})
