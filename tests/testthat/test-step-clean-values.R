test_that("rules equal R's own evaluation, and refuse what is not row-wise", {
  data <- mixed_table()
  limit <- 40
  conditions <- rlang::exprs(
    amount > limit | owner & score < -1, !(job %in% c("clerk", NA)) & -score > 0, job != "nurse",
    is.na(job) | age %in% 20:30,
    ifelse(owner, log(amount), sqrt(age)) / 2^1 >= pmin(2, abs(score), 3)
  )
  for (condition in conditions) {
    rec <- fit_recipe(y ~ ., data, clean_values(twin = !!condition))
    holds <- eval(condition, data) %in% TRUE
    expect_identical(predict(rec, data)$twin, replace(data$twin, holds, NA))
    expect_equal(tidy(rec, 1)$n, sum(holds))
  }
  rec <- fit_recipe(
    y ~ ., data, clean_values(job = is.na(job) ~ region, amount = is.na(amount) ~ age)
  )
  expect_identical(
    predict(rec, data)$job, ifelse(is.na(data$job), as.character(data$region), data$job)
  )
  expect_identical(predict(rec, data)$amount, ifelse(is.na(data$amount), data$age, data$amount))
  expect_refusal(clean_values(age = age > mean(age)), "expression", "mean")
  expect_refusal(step_table(data, clean_values(age = job > 1)), "expression", "job")
  expect_refusal(step_table(data, clean_values(age = y == 1)), "absent", "`y`")
})
