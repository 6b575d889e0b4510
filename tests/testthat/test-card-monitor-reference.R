train <- portfolio(20000)
later <- portfolio(6000, seed = 2)
in_june <- later$opened >= "2024-06-01"
fit <- fit_model(y ~ age + income + job, train, impute_missing(), encode_dummy())

test_that("a saved model is watched against a reference", {
  path <- withr::local_tempfile(fileext = ".json")
  write_recipe(fit, path)
  calm <- monitor(read_recipe(path), later, opened, reference = train)
  expect_false(any(calm$columns$drift, calm$periods$drift, calm$periods$miscalibrated))
  expect_true(all(is.na(calm$columns$new_values)))
  expect_equal(
    calm$periods$gini[[6]], metric_gini(later$y[in_june], predict(fit, later[in_june, ]))
  )
  later$job[in_june & later$job == "nurse"] <- "pilot"
  later$y[in_june & later$noise > 1] <- 1
  watch <- suppressMessages(monitor(fit, later, opened, reference = train))
  expect_identical(watch$periods$miscalibrated, 1:6 == 6)
  expect_identical(subset(tidy(watch), column == "job")$new_values, c(rep(NA, 5), "pilot"))
  expect_output(print(watch), "miss the outcomes in: 2024-06.*pilot")
  expect_refusal(monitor(fit, later), "argument", "reference")
})

test_that("a recipe's columns are watched, with the PSI of direct calculation", {
  recipe <- fit_recipe(~ job + income, train, impute_missing())
  later$job[1:2000] <- "clerk"
  watch <- monitor(recipe, later, reference = train)
  a <- proportions(table(later$job))
  e <- proportions(table(train$job))
  expect_equal(watch$columns$psi[[1]], sum((a - e) * log(a / e)))
  expect_identical(watch$columns$drift, c(TRUE, FALSE))
  expect_equal(watch$columns$missing[[2]], mean(is.na(later$income)))
  expect_output(print(watch), "job")
  expect_draws(plot(watch))
})

test_that("a column of weights counts in the reference too", {
  train$w <- ifelse(train$job == "nurse", 9, 1)
  expect_equal(max(monitor(fit, train, weights = w, reference = train)$columns$psi), 0)
  weighted <- fit_recipe(~job, train, weights = w)
  expect_equal(monitor(weighted, train, reference = train)$columns$psi, 0)
})
