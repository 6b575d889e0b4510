test_that("payment histories follow the worked example", {
  paid <- c(paste0(strrep("C", c(45, 20)), strrep("0", c(10, 24))), "X01250", "", NA)
  result <- added(data.frame(paid), add_payment_history(paid))
  expected <- c(
    10, 24, 2, 0, NA, 0, 0, 3, 0, NA, 55, 44, 6, 0, NA, 10 / 55, 24 / 44, 1 / 3, NA, NA, 45, 20, 1,
    -1, NA
  )
  expect_near(
    result[paste0("paid_", c("n_0", "late", "length", "on_time_share", "first_on_time"))], expected
  )
  expect_identical(result$paid_first, c("C", "C", "X", NA, NA))
})
