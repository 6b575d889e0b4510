test_that("dates are read as people write them", {
  written <- c("2024-03-05", "5.3.2024", "05MAR2024", "March 5th, 2024", "5/3/24")
  expect_identical(unique(parse_times(written, "dmy")), as.double(as.POSIXct("2024-03-05", "UTC")))
  expected <- as.double(as.POSIXct("2024-05-03 11:30", "UTC"))
  expect_identical(parse_times("5/3/2024 1:30 PM +02:00", "mdy"), expected)
  unread <- parse_times(c("n/a", "31.02.2024", "1.2.10", "29.02.1900", "2024-01-01 24:00"), "dmy")
  expect_true(identical(unread, c(NA, NaN, NaN, NaN, NaN)))
})

test_that("the calendar is R's own", {
  withr::local_seed(1)
  seconds <- round(stats::runif(5000, -1e10, 2e10))
  layouts <- c(dmy = "%d.%m.%Y %H:%M:%S", mdy = "%m/%d/%Y %H:%M:%S", ymd = "%Y-%m-%dT%H:%M:%SZ")
  for (order in names(layouts)) {
    expect_identical(
      parse_times(format(.POSIXct(seconds, "UTC"), layouts[[order]]), order), seconds
    )
  }
})

test_that("with no order, only what can mean one day is read", {
  read <- parse_times(c("25/03/2024", "03/25/2024", "03/04/2024"), NULL)
  expect_true(identical(read, c(rep(as.double(as.POSIXct("2024-03-25", "UTC")), 2), NaN)))
})
