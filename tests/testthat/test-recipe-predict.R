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

test_that("dates, lists and matrices pass through", {
  data <- data.frame(x = 1:3, day = as.Date("2020-01-01") + 0:2)
  data$parts <- list(1, "a", NULL)
  data$grid <- matrix(1:6, 3)
  rec <- fit_recipe(~., data, drop_nzv(), scale_columns())
  expect_identical(predict(rec, data)[-1], data[-1])
  expect_refusal(fit_recipe(~., data, scale_columns(day)), "type", "date")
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
