test_that("the wall clock follows a change to summer time", {
  times <- as.POSIXct("2024-03-31 00:00", "UTC") + c(0, 3599, 3600, NA)
  shown <- format(times, "%Y-%m-%d %H:%M:%S", tz = "Europe/Berlin")
  expect_identical(clock_seconds(times, "Europe/Berlin"), as.double(as.POSIXct(shown, "UTC")))
})

test_that("a time's date is that of its own zone, and must be known", {
  late <- as.POSIXct("2024-01-31 23:30", "America/New_York")
  expect_identical(as_dates(late, "day"), as.Date("2024-01-31"))
  expect_refusal(as_dates(c("2024-01-31", "2024-02-31"), "day"), "missing", "1 row")
})
