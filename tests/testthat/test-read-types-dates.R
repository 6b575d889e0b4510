dated <- function(x, dates = NULL, ...) parse_columns(list(x = x), NULL, dates, NULL, ...)$columns$x

test_that("the order of day and month is left open unless the text decides it", {
  expect_message(dated("01/10/2009"), "day or the month")
  expect_identical(dated(c("01/10/2009", "01/13/2009")), as.Date(c("2009-01-10", "2009-01-13")))
})

test_that("a stated order is obeyed, and what contradicts it is named", {
  expect_identical(dated("07.08.2021", "mdy"), as.Date("2021-07-08"))
  expect_identical(dated("21/07/08", "ymd"), as.Date("2021-07-08"))
  for (order in c("mdy", "ymd")) {
    expect_message(result <- dated("25/12/2021", order), "25/12/2021.*does not fit")
    expect_identical(result, "25/12/2021")
    expect_identical(dated(c("2021-07-08", "8 Jul 2021"), order), rep(as.Date("2021-07-08"), 2))
  }
})

test_that("two-digit years far ahead need a first year", {
  born <- c("17/05/68", "23/09/91")
  expect_message(expect_identical(dated(born), born), "1968 or 2068.*dmy from")
  expect_identical(dated(born, "from 1920"), as.Date(c("1968-05-17", "1991-09-23")))
  expect_identical(dated(born, "dmy from 1980"), as.Date(c("2068-05-17", "1991-09-23")))
  expect_refusal(clean_types(dates = "dmy 19"), "argument", "from 1930")
})

test_that("times with offsets keep their instant and their clock", {
  times <- as.POSIXct("2023-01-01", "UTC") + 0:400 * 86000
  for (zone in c("Asia/Tokyo", "Asia/Kolkata", "America/St_Johns", "Europe/Paris", "UTC")) {
    result <- expect_silent(dated(format(times, "%FT%T%z", tz = zone)))
    expect_identical(as.double(result), as.double(times))
    expect_identical(format(result, "%F %T"), format(times, "%F %T", tz = zone))
  }
  given <- list(x = list(type = "date", zone = "America/Chicago"))
  local <- c("2023-03-12 01:30", "2023-03-12 03:30", NA)
  expect_identical(dated(local, spellings = given), as.POSIXct(local, "America/Chicago"))
  expect_message(dated("2023-03-12 01:30+09", spellings = given), "another day")
})
