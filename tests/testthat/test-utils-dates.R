test_that("dates are read as people write them", {
  written <- c("2024-03-05", "5.3.2024", "05MAR2024", "March 5th, 2024", "5/3/24")
  expect_identical(unique(as_time(parse_times(written, "dmy"), FALSE)), as.Date("2024-03-05"))
  expected <- as.double(as.POSIXct("2024-05-03 11:30", "UTC"))
  expect_identical(parse_times("5/3/2024 1:30 PM +02:00", "mdy"), expected)
  unread <- parse_times(c("n/a", "31.02.2024", "1.2.10"), "dmy")
  expect_true(identical(unread, c(NA, NaN, NaN)))
})

test_that("the order of day and month is left open unless the text decides it", {
  expect_identical(judge_dates("01/10/2009")$order, NA)
  expect_identical(judge_dates(c("01/10/2009", "01/13/2009"))$order, "mdy")
})
