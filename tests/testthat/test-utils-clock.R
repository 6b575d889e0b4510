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

test_that("a placeholder date is refused by name wherever dates make periods", {
  for (date in c("9999-12-31", "1900-01-01", "0001-01-01")) {
    data <- data.frame(id = 1, day = c(as.Date("2024-01-01") + 0:28, as.Date(date)), y = 1:30)
    data$x <- c("a", "b")
    expect_refusal(vintage_table(data, id, day, y), "time", date)
    expect_refusal(flag_accounts(data, id, day, y), "time", date)
    expect_refusal(plot_data(data, "missing", period = day, by = "day"), "time", date)
    expect_refusal(fit_recipe(y ~ day, data, add_lags(y, time = day)), "time", date)
    expect_refusal(fit_recipe(y ~ x, data, encode_target(), time = day), "time", date)
    expect_refusal(cross_validate(y ~ x, data, splits = split_forward(day)), "time", date)
  }
})

test_that("old dates among others like them are real", {
  expect_null(check_real_dates(seq(as.Date("1700-01-01"), by = "10 years", length = 33), "day"))
  expect_null(check_real_dates(as.Date(c("1931-05-04", "2024-01-01", NA)), "day"))
})
