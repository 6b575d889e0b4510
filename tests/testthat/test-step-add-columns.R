test_that("row expressions equal R's, and follow the worked example", {
  loans <- data.frame(
    age = c(31, 37, 64, NA), amount = c(17679, 17353.33, 11459, 5), term = c(12, 10, 18, 0)
  )
  limit <- 60
  result <- added(
    loans,
    add_columns(
      payment = safe_ratio(amount, term), old = age >= limit, both = age > 35 & amount > 10000
    )
  )
  expect_near(
    result[c("payment", "old", "both")],
    c(1473.25, 1735.333, 636.611111, 0, 0, 0, 1, NA, 0, 1, 1, 0)
  )
  data <- transform(mixed_table(), start = as.Date("2020-01-01") + age, end = as.Date("2021-01-01"))
  codes <- rlang::exprs(
    -score %% 0.7, age %/% 7 + ceiling(score), log1p(amount) + log10(age) * log2(age),
    sin(score) * cos(age),
    job %in% c("clerk", "nurse") | owner, end - start,
    ifelse(region == "west", floor(twin), pmin(age, 30))
  )
  for (code in codes) {
    expect_equal(added(data, add_columns(new = !!code))$new, as.double(eval(code, data)))
  }
  rec <- fit_recipe(
    y ~ age + score, data, add_columns(age = age + 1, more = age * 2, more = more + 1)
  )
  expect_identical(
    predict(rec, data)[1:2], transform(data["age"], age = age + 1, more = 2 * age + 3)
  )
  expect_refusal(add_columns(z = age - mean(age)), "expression", "one row at a time")
  expect_refusal(fit_recipe(y ~ ., data, add_columns(z = y * 2)), "absent", "y")
  expect_refusal(fit_recipe(y ~ ., data, add_columns(y = age)), "names")
  expect_refusal(fit_recipe(y ~ ., data, add_columns(z = job * 2)), "expression", "job")
})

test_that("times subtract as instants, and dates may be constants", {
  start <- as.POSIXct("2018-10-28 00:50", "UTC")
  data <- data.frame(
    a = start, b = .POSIXct(start + 1200, "Europe/Berlin"), day = as.Date("2018-10-28")
  )
  today <- as.Date("2018-11-01")
  result <- added(
    data, add_columns(gap = (b - a) * 1440, age = today - day, late = day > as.Date("2018-01-01"))
  )
  expect_near(result[c("gap", "age", "late")], c(20, 4, 1), 1e-5)
})
