test_that("unseen levels are counted in one message", {
  rec <- fit_recipe(y ~ job + region, mixed_table(), merge_rare(), encode_dummy())
  new <- data.frame(job = c("{x}", "{x}", NA), region = c("west", "moon", "east"))
  expect_length(capture_messages(predict(rec, new)), 1)
  message <- expect_message(predict(rec, new), class = "prepline_message_unseen")
  expect_identical(message[c("column", "rows")], list(column = c("job", "region"), rows = c(2, 1)))
})

test_that("history may have 64-bit keys, further odd columns, and other types than the rows", {
  data <- keyed_sales()
  data$grid <- matrix(1:120, 60)
  data$parts <- as.list(1:60)
  rec <- fit_recipe(~ x + y, data[1:20, ], add_lags(x, y, time = day, by = shop))
  rows <- data[59:60, ]
  history <- data[21:58, ]
  expect_lags <- function(rows, history) {
    lags <- predict(rec, rows, history = history)
    expect_equal(c(lags$x_lag_1, lags$y_lag_1), c(data$x[57:58], 57:58))
  }
  changed <- function(data, column, as) replace(data, column, list(as(data[[column]])))
  expect_lags(rows, history)
  expect_lags(rows, changed(history, "y", bit64::as.integer64))
  expect_lags(rows, changed(history, "day", data.table::as.IDate))
  expect_lags(changed(rows, "day", data.table::as.IDate), history)
  expect_refusal(predict(rec, rows, history = replace(history, "day", NA)), "time")
  expect_refusal(predict(rec, replace(rows, "day", NA), history = history), "time")
})

test_that("text that a step leaves alone is not shared with a data.table", {
  data <- data.table::data.table(whole = c("a", "b", "a"), gappy = c("a", NA, "a"))
  result <- predict(fit_recipe(~., data, impute_missing()), data)
  expect_identical(result$gappy, rep("a", 3))
  data.table::set(result, 1L, "whole", "z")
  expect_identical(as.list(data), list(whole = c("a", "b", "a"), gappy = c("a", NA, "a")))
})
