date_outputs <- function(formula, data, ...) fit_recipe(formula, data, encode_dates(...))$outputs

test_that("the parts agree with as.POSIXlt(), on the column's own clock", {
  withr::local_seed(1)
  at <- as.POSIXct("2020-01-01", "Asia/Tokyo") + runif(300, 0, 1e8)
  parts <- as.POSIXlt(at)
  days <- as.double(as.Date(parts))
  expect_equal(
    predict(fit_recipe(~., data.frame(at), encode_dates(method = "tree")), data.frame(at)),
    data.frame(
      at_age = max(days) - days, at_day_of_year = parts$yday + 1, at_day = parts$mday,
      at_weekday = (parts$wday + 6) %% 7 + 1, at_hour = parts$hour
    )
  )
  linear <- predict(fit_recipe(~., data.frame(at), encode_dates()), data.frame(at))
  expect_equal(linear$at_hour_cos_2, cos(4 * pi * parts$hour / 24))
  expect_identical(as.character(linear$at_month_name), month.name[parts$mon + 1])
})

test_that("a trend is held beyond training, and the distance between two dates is not", {
  data <- data.frame(born = as.Date("1970-01-01") + 300 * 1:10, day = as.Date("2024-01-01") + 1:10)
  new <- data.frame(born = as.Date("2000-01-01"), day = as.Date(c("2030-01-01", "2020-01-01", NA)))
  result <- predict(fit_recipe(~., data, encode_dates()), new)
  expect_identical(result$day_age, c(-0.5, 9.5, NA))
  expect_identical(result$born_from_day, as.double(new$born - new$day))
  expect_false("born_age" %in% names(result))
})

test_that("durations become days, in any unit, and taken names are avoided", {
  data <- data.frame(wait = as.difftime(c(12, 36, NA), units = "hours"), wait_days = 1)
  result <- predict(fit_recipe(~., data, encode_dates()), data)
  expect_identical(result$wait_days_2, c(0.5, 1.5, NA))
  expect_identical(result$wait_days, data$wait_days)
})

test_that("a part needs its cycle, and in a small table a link with the outcome", {
  withr::local_seed(2)
  data <- data.frame(day = as.Date("2024-01-01") + 0:149)
  data$y <- rnorm(150)
  expect_identical(date_outputs(y ~ day, data), "day_age")
  data$y <- data$y + 2 * (as.POSIXlt(data$day)$wday == 0)
  expect_identical(date_outputs(y ~ day, data), c("day_age", "day_weekday_name"))
  months <- data.frame(day = seq(as.Date("2020-01-01"), by = "month", length.out = 40))
  expect_identical(date_outputs(~day, months), c("day_age", "day_month_name"))
  expect_identical(date_outputs(y ~ day, transform(data, day = day + NA)), "day_age")
})

test_that("new dates that do not parse are counted, though only their parts are given", {
  days <- data.frame(day = format(as.Date("2023-01-01") + 1:100, "%d/%m/%Y"))
  rec <- fit_recipe(~day, days, clean_types(), encode_dates())
  later <- data.frame(day = c("01/02/2024", "02/13/2024", "soon", NA))
  expect_message(predict(rec, later), "2 rows that did not parse")
  expect_silent(predict(rec, days))
})

test_that("the default plan keeps the trend of a series with one row a day", {
  withr::local_seed(1)
  series <- data.frame(day = as.Date("2023-01-01") + 1:100, row = sample(100))
  series$y <- 1:100 / 10 + stats::rnorm(100)
  fit <- fit_model(y ~ ., series, plan_default())
  expect_lt(stats::sd(predict(fit, series) - series$y), 1.1)
  expect_false("row" %in% fit$recipe$outputs)
})

test_that("a placeholder date gives what a missing one does", {
  data <- data.frame(
    opened = as.Date("2020-01-01") + 1:400, closed = as.Date("2023-01-01") + 400:1 * 2
  )
  marked <- data
  marked$closed[1:20] <- as.Date(c("9999-12-31", "1900-01-01"))
  data$closed[1:20] <- NA
  encoded <- function(data) predict(fit_recipe(~., data, encode_dates()), data)
  expect_identical(encoded(marked), encoded(data))
})
