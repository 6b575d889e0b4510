# Each call names a column `key`. It must mean that column however it is spelled, even though a
# variable `key` names another one, and a variable must serve where no column has its name.
expect_column_wins <- function(call, env = parent.frame()) {
  call <- substitute(call)
  run <- function(spelling) {
    variables <- list2env(list(key = "decoy", chosen = "key"), parent = env)
    suppressMessages(eval(do.call(substitute, list(call, list(key = spelling))), variables))
  }
  expected <- run("key")
  for (spelling in expression(key, c(key), chosen, c(chosen), !!chosen)) {
    expect_identical(run(spelling), expected, label = paste(deparse1(call), deparse1(spelling)))
  }
  # Injecting the variable is how to mean it after all.
  outcome <- function(spelling) tryCatch(run(spelling), prepline_error = class)
  injected <- outcome(quote(!!key))
  expect_identical(injected, outcome("decoy"))
  expect_false(identical(injected, expected), label = deparse1(call))
}

data <- transform(portfolio(240)[-1], key = rep(1:4, 60), decoy = rep(1:3, each = 80), t = 1:240)
fit <- function(step, ...) fit_recipe(y ~ . - noise, data, step, ...)

test_that("a column wins in the options of steps", {
  as_text <- transform(data, key = letters[key], decoy = letters[decoy])
  expect_column_wins(fit_recipe(y ~ ., as_text, impute_missing(by = key)))
  expect_column_wins(fit(add_group_stats(age, by = key)))
  expect_column_wins(fit(encode_target(folds = key)))
  expect_column_wins(fit(encode_target(group = key, folds = 2)))
  expect_column_wins(fit(drop_weak(folds = key)))
  expect_column_wins(fit(drop_unrelated(folds = key)))
  expect_column_wins(fit(encode_ordinal(order = "outcome", folds = key)))
  expect_column_wins(fit(add_lags(age, time = t, by = key)))
  expect_column_wins(fit(add_trend(age, time = key)))
  expect_column_wins(fit(add_ratios(age, with = key)))
  expect_column_wins(fit(add_interactions(age, with = key)))
  expect_column_wins(fit(add_rolling(age, time = t, statistics = "cor", with = key)))
  expect_column_wins(fit(add_distance(key, debt, to = c(0, 0))))
  expect_column_wins(fit(add_geohash(debt, key)))
  expect_column_wins(fit(add_fourier(key, 7)))
})

test_that("a column wins in steps with an outside table", {
  ledger <- data.frame(key = 1:4, decoy = 4:1, t = 0, age = 30, paid = c(5, 6, 7, 8))
  total <- function(...) fit_recipe(y ~ age + t, data, add_aggregates(ledger, n = sum(paid), ...))
  expect_column_wins(total(by = key, time = t, cutoff = t))
  expect_column_wins(total(by = age, time = key, cutoff = t))
  expect_column_wins(total(by = age, time = t, cutoff = key))
  expect_column_wins(fit(add_joined(ledger, paid, by = key)))
  expect_column_wins(fit(add_joined(ledger, paid, time = key, cutoff = t)))
})

test_that("a column wins in fits and in what judges them", {
  card <- fit_scorecard(y ~ age + income, data)
  expect_column_wins(fit(scale_columns(), weights = key)$program)
  expect_column_wins(coef(fit_model(y ~ age, data, weights = key)))
  expect_column_wins(fit_scorecard(y ~ ., data, force = key)[c("table", "program")])
  expect_column_wins(gains_table(card, data, weights = key))
  expect_column_wins(monitor(card, data, period = key))
  binned <- fit_recipe(y ~ key + decoy, data, bin_woe())
  expect_column_wins(edit_bins(binned, data, key, cuts = 2))
  expect_column_wins(plot(binned, columns = key)$data)
  model <- fit_model(y ~ key + decoy, data)
  expect_column_wins(plot(model, columns = key)$data)
  expect_column_wins(split_data(data, split_folds(key)))
  expect_column_wins(split_data(data, split_folds(2, group = key)))
  expect_column_wins(split_data(data, split_holdout(strata = key)))
  expect_column_wins(split_data(data, split_forward(key, folds = 1)))
})

test_that("a column wins in the tools for tables", {
  expect_column_wins(remove_duplicates(data, by = key))
  expect_column_wins(sample_rows(data, 24, by = key))
  expect_column_wins(profile_data(data, outcome = key))
  expect_column_wins(plot_data(data, columns = key)$data)
  history <- expand.grid(date = as.Date("2024-01-15") + 0:3 * 30, key = 1:2)
  history <- transform(history, decoy = key + 10, late = 30 * seq_along(key))
  expect_column_wins(flag_accounts(history, key, date, late, window = 2))
  history$decoy <- 1:8
  expect_column_wins(vintage_table(history, key, date, late))
})

test_that("a column wins for weights in a database", {
  lazy <- as_lazy(data, "sqlite")
  expect_column_wins(fit_recipe(y ~ age, lazy, scale_columns(), weights = key))
})

test_that("c() mixes columns and variables, and holds only names", {
  key <- "decoy"
  others <- c("job", "decoy")
  none <- NULL
  expected <- fit(add_group_stats(age, by = c("key", "job", "decoy")))
  expect_identical(fit(add_group_stats(age, by = c(key, others, none))), expected)
  injected <- add_group_stats(age, by = c(key, "job", !!key))
  expect_identical(fit(injected), expected)
  expect_refusal(impute_missing(by = c(1, 2)), "argument", "by")
  expect_refusal(add_group_stats(age, by = c()), "argument", "by")
})
