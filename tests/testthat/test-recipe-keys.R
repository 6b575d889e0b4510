withr::local_seed(3)

visits <- function(outcome, each = 4) {
  size <- length(outcome)
  patients <- data.frame(patient = sprintf("p%d", sample(size)), y = outcome)
  transform(patients[rep(seq_len(size), each), ], x = rnorm(size * each))
}
keys_of <- function(data, ...) {
  source <- start_fit(y ~ ., data, list(), rlang::quo(NULL), NULL, design = list(...))$source
  outcome_keys(source, source$design$predictors)
}
data <- visits(rbinom(150, 1, 0.3))

test_that("a key to the outcome is refused wherever it would be learned from", {
  expect_refusal(fit_recipe(y ~ ., data, encode_target()), "key", "group")
  expect_refusal(fit_recipe(y ~ ., data, bin_woe()), "key", "patient")
  expect_refusal(fit_scorecard(y ~ ., data), "key")
  expect_refusal(fit_model(y ~ ., data, encode_ordinal()), "key")
  expect_refusal(cross_validate(y ~ ., data, plan_default("tree")), "key")
  expect_refusal(search_plan(y ~ ., data, options = list(l2 = 1:2)), "key")
})

test_that("a key passes if it is declared, left out, not learned from, or named", {
  expect_no_error(fit_recipe(y ~ ., data, encode_target(), group = patient))
  expect_no_error(fit_model(y ~ . - patient, data))
  expect_no_error(fit_model(y ~ ., data, drop_columns(patient)))
  expect_no_error(fit_recipe(y ~ ., data, encode_ordinal(), bin_woe(x)))
  withr::local_options(prepline.quiet = FALSE)
  expect_no_message(fit_model(y ~ ., data, drop_columns(patient)))
  expect_message(
    cross_validate(y ~ x + patient, data, encode_target(), splits = split_holdout()),
    class = "prepline_message_key"
  )
  expect_message(fit_recipe(y ~ ., data, encode_target(patient)), class = "prepline_message_key")
  expect_message(fit_model(y ~ x + patient, data, encode_target()), class = "prepline_message_key")
})

test_that("keys are found for any outcome, as numbers, with a little noise, and in long tables", {
  expect_equal(keys_of(visits(rnorm(60), 2)), "patient")
  expect_equal(keys_of(visits(sample(letters[1:3], 60, TRUE))), "patient")
  expect_equal(keys_of(transform(data, patient = as.integer(factor(patient)))), "patient")
  expect_equal(keys_of(transform(data, y = replace(y, 1:5, 1 - y[1:5]))), "patient")
  expect_equal(keys_of(visits(rbinom(30000, 1, 0.02), 2)), "patient")
})

test_that("what stays within the declared groups, or within copies, is no key", {
  expect_length(keys_of(transform(data, email = toupper(patient)), group = "patient"), 0)
  expect_equal(keys_of(transform(data, visit = seq_along(y)), group = "visit"), "patient")
  expect_length(keys_of(visits(rbinom(300, 1, 0.5), 1)[rep(1:300, 3), ]), 0)
})

test_that("strong categories, rare events and deciding measures are no keys", {
  for (i in 1:20) {
    level <- sample(sample(c(40, 300), 1), 1000, TRUE)
    rate <- plogis(rnorm(300, 0, 4))
    strong <- data.frame(code = paste0("k", level), y = rbinom(1000, 1, rate[level]))
    expect_length(keys_of(strong), 0)
    expect_length(keys_of(transform(strong, y = seq_along(y) <= i)), 0)
  }
  expect_length(keys_of(visits(rep(0:1, 10), 50)), 0)
  age <- sample(18:90, 2000, TRUE)
  expect_length(keys_of(data.frame(age, text = paste(age), y = age > 50)), 0)
  expect_length(keys_of(data.frame(age, y = (age - 50)^2)), 0)
})

test_that("an amount that most rows lack is no key, though each of its values has one outcome", {
  withr::local_seed(3)
  tariffs <- sample(1e4, 60)
  data <- data.frame(gain = sample(c(tariffs, 0), 5000, TRUE, c(rep(1, 60), 400)))
  data$y <- ifelse(data$gain > 0, data$gain %% 2, rbinom(5000, 1, 0.3))
  expect_silent(fit_model(y ~ ., data))
  expect_refusal(fit_model(y ~ ., data[data$gain > 0, ]), "key", "gain")
})

test_that("a key is found in a long table that is sorted by it and has few events", {
  withr::local_seed(1)
  account <- rep(1:10000, each = 20)
  for (draw in 1:3) {
    data <- data.frame(key = paste0("k", account), y = account %in% sample(10000, 10))
    expect_refusal(fit_recipe(y ~ ., data, encode_target()), "key", "key")
  }
})
