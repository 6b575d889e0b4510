test_that("a fit in another format, or a damaged one, is refused", {
  data <- mixed_table()
  rec <- fit_recipe(y ~ score, data, bin_woe())
  expect_refusal(predict(replace(rec, "version", 99L), data), "version")
  rec$program$ops[[1]]$values <- 1
  expect_refusal(predict(rec, data), "damaged")
})

test_that("a fit's fields have one order, and its kind is checked", {
  fit <- new_fit("model", list(a = 2, b = 1))
  expect_identical(new_fit("model", list(b = 1, a = 2, c = NULL)), fit)
  expect_refusal(gains_table(fit_recipe(~., cars)), "argument", "fitted scorecard")
  expect_refusal(as_sql(lm(dist ~ speed, cars), "t", "sqlite"), "argument", "model or grades")
})
