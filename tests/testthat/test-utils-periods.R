test_that("dates, their text and times fall in the same periods, with missing last", {
  days <- c("2024-05-31", NA, "2024-01-15", "2024-04-01")
  for (day in list(days, as.Date(days), as.POSIXct(days, "Asia/Tokyo"))) {
    periods <- row_periods(rlang::quo(day), data.frame(day), "quarter")
    expect_identical(period_labels(periods$labels), c("2024-01", "2024-04", "NA"))
    expect_identical(periods$number, c(2L, 3L, 1L, 2L))
  }
  expect_refusal(row_periods(rlang::quo(x), data.frame(x = 1:1001), "day"), "limit", "periods")
})

test_that("64-bit periods keep their values", {
  skip_if_not_installed("bit64")
  data <- data.frame(month = bit64::as.integer64(c(202402, 202401, 202402)))
  periods <- row_periods(rlang::quo(month), data, "month")
  expect_identical(period_labels(periods$labels), c("202401", "202402"))
  expect_identical(periods$number, c(2L, 1L, 2L))
})
