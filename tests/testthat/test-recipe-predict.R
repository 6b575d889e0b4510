test_that("the result holds predictors, the outcome and what is kept, in the table's own class", {
  data <- mixed_table()
  rec <- fit_recipe(y ~ age + stuck, data, drop_nzv(), scale_columns())
  expect_named(predict(rec, data, keep = "job"), c("age", "y", "job"))
  expect_named(predict(rec, data["age"]), "age")
  expect_refusal(predict(rec, data, keep = "age"), "names", "`age`")
  expect_identical(rownames(predict(rec, data[c(7, 3), ])), c("7", "3"))
  skip_if_not_installed("tibble")
  expect_identical(predict(rec, tibble::as_tibble(data)), tibble::as_tibble(predict(rec, data)))
})

test_that("a column of another type is refused, unless it is empty", {
  rec <- fit_recipe(y ~ age + job, mixed_table(), impute_missing())
  expect_refusal(predict(rec, data.frame(age = "40", job = "clerk")), "type", "`age`")
  expect_refusal(predict(rec, data.frame(age = 40, job = 1)), "type", "`job`")
  expect_false(anyNA(predict(rec, data.frame(age = NA, job = NA))))
  expect_refusal(predict(rec, mixed_table(), trainig = TRUE), "argument", "trainig")
})

test_that("dates, lists and matrices pass through", {
  data <- data.frame(x = 1:3, day = as.Date("2020-01-01") + 0:2)
  data$parts <- list(1, "a", NULL)
  data$grid <- matrix(1:6, 3)
  rec <- fit_recipe(~., data, drop_nzv(), scale_columns())
  expect_identical(predict(rec, data)[-1], data[-1])
  expect_refusal(fit_recipe(~., data, scale_columns(day)), "type", "date")
})

test_that("labels, not codes or encodings, identify levels", {
  cafe <- "caf\u00e9"
  latin <- iconv(cafe, "UTF-8", "latin1")
  data <- data.frame(x = factor(rep(c("lo", "hi", cafe), 4), c("lo", "hi", cafe)), y = 1:12)
  rec <- fit_recipe(y ~ x, data, encode_target(smoothing = 0))
  codes <- function(x) expect_silent(predict(rec, data.frame(x = x)))$x
  expect_equal(codes(factor(c("lo", "hi"), c("hi", "lo"))), c(5.5, 6.5))
  expect_equal(codes(factor("hi", c("new", "hi"))), 6.5)
  expect_equal(codes(c("lo", latin, cafe)), c(5.5, 7.5, 7.5))
  expect_identical(step_table(data.frame(x = c(cafe, latin)), merge_rare(), ~x)$n, 2)
})

test_that("missing is not the text NA, and an NA level is missing", {
  x <- c("NA", "NA", NA, "FR", "missing")
  table <- step_table(data.frame(x = x), encode_dummy(method = "one_hot"), ~x)
  expect_identical(table$level, c("FR", "NA", "missing", NA))
  expect_identical(table$n, c(1, 2, 1, 1))
  expect_identical(table$output, c("x_FR", "x_NA", "x_missing", "x_missing_"))
  plain <- data.frame(x = factor(c("u", NA, "v")))
  marked <- data.frame(x = addNA(plain$x))
  expect_identical(
    predict(fit_recipe(~x, marked, encode_dummy()), marked),
    predict(fit_recipe(~x, plain, encode_dummy()), plain)
  )
})

test_that("unseen levels are counted in one message", {
  rec <- fit_recipe(y ~ job + region, mixed_table(), merge_rare(), encode_dummy())
  new <- data.frame(job = c("{x}", "{x}", NA), region = c("west", "moon", "east"))
  expect_length(capture_messages(predict(rec, new)), 1)
  message <- expect_message(predict(rec, new), class = "prepline_message_unseen")
  expect_identical(message[c("column", "rows")], list(column = c("job", "region"), rows = c(2, 1)))
})

test_that("a fit in another format, or a damaged one, is refused", {
  data <- mixed_table()
  rec <- fit_recipe(y ~ score, data, bin_woe())
  expect_refusal(predict(replace(rec, "version", 99L), data), "version")
  rec$program$ops[[1]]$values <- 1
  expect_refusal(predict(rec, data), "damaged")
})
