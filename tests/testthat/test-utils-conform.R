test_that("a column of another type is refused, unless it is empty", {
  rec <- fit_recipe(y ~ age + job, mixed_table(), impute_missing())
  expect_refusal(predict(rec, data.frame(age = "40", job = "clerk")), "type", "`age`")
  expect_refusal(predict(rec, data.frame(age = 40, job = 1)), "type", "`job`")
  expect_false(anyNA(predict(rec, data.frame(age = NA, job = NA))))
  expect_refusal(predict(rec, mixed_table(), trainig = TRUE), "argument", "trainig")
})
