data <- portfolio()
card <- portfolio_card(data)
new <- new_applicants()

dealers <- withr::with_seed(1, {
  id <- sample(1000, 23000, TRUE)
  x <- rnorm(23000)
  data.frame(id = paste(id), x, y = rbinom(23000, 1, plogis(x / 2 - 1 + rnorm(1000, sd = 0.7)[id])))
})

test_that("text and factor outcomes need their event", {
  data$y <- c("good", "bad")[data$y + 1]
  expect_refusal(fit_scorecard(y ~ ., data), "event")
  expect_refusal(fit_scorecard(y ~ ., transform(data, y = factor(y))), "event")
  expect_refusal(fit_scorecard(job ~ ., data), "outcome", "two classes")
  named <- fit_scorecard(y ~ ., data, bin_woe(special = list(debt = -1)), event = "bad")
  expect_identical(tidy(named), tidy(card))
})

test_that("columns can be forced, capped and selected, and each exclusion has its reason", {
  data$age_too <- data$age + withr::with_seed(1, rnorm(6000, sd = 4))
  fit <- function(...) fit_scorecard(y ~ ., data, ...)
  columns <- function(card) names(coef(card))[-1]
  expect_true("noise" %in% columns(fit(force = "noise")))
  expect_identical(columns(fit(max_columns = 2)), c("age", "income"))
  expect_identical(columns(fit(max_columns = 2, force = "job")), c("age", "job"))
  capped <- fit(max_correlation = 0.7, method = "woe")
  expect_match(capped$excluded$reason[capped$excluded$column == "age_too"], "with age")
  expect_setequal(c(columns(capped), capped$excluded$column), setdiff(names(data), "y"))
  expect_refusal(fit(force = c(age, typo)), "absent", "typo")
  expect_refusal(fit(force = "opened"), "type", "opened")

  loose <- bin_woe(penalty = 0, max_bins = 3)
  full <- fit(loose, penalty = 0, signs = FALSE)
  chosen <- step(glm(y ~ ., binomial, woe_table(full, data)), k = log(6000), trace = 0)
  expect_equal(coef(fit(loose, penalty = 0, signs = FALSE, stepwise = "bic")), coef(chosen),
    tolerance = 1e-6
  )
})

test_that("other steps run first, and what they leave is binned", {
  mixed <- fit_scorecard(y ~ age + income + job, data, impute_missing(), bin_woe(age, cuts = 40))
  expect_identical(tidy(mixed$recipe)$step, c("impute_missing", "bin_woe", "bin_woe"))
  expect_identical(tidy(mixed)$bin[2:3], c("(-Inf, 40]", "(40, Inf)"))
  expect_identical(tidy(update(mixed, data)), tidy(mixed))
})

test_that("a card with nothing on it, or with a perfect column, says so", {
  expect_warning(empty <- fit_scorecard(y ~ noise, data), class = "prepline_warning_empty")
  expect_equal(scored(empty, "prob"), rep(mean(data$y), 200))
  expect_output(print(empty), "0 on the card")
  expect_identical(nrow(monitor(empty, new)$columns), 0L)
  data$leak <- data$y
  expect_output(print(fit_scorecard(y ~ ., data)), "leak: leak")
  expect_warning(fit_scorecard(y ~ leak, data, penalty = 0), class = "prepline_warning_separation")
})

test_that("weights act as repeated rows, on any number of threads", {
  data <- transform(portfolio(40000), fold = 1:4)
  weights <- rep(c(0, 1, 2, 3, 1), 8000)
  fit <- function(data, ...) fit_scorecard(y ~ ., data, drop_weak(folds = fold), ...)
  weighted <- fit(data, weights = weights)
  expect_equal(tidy(weighted), tidy(fit(data[rep(1:40000, weights), ])))
  withr::local_options(prepline.threads = 1)
  expect_identical(fit(data, weights = weights), weighted)
})

test_that("a column of many small levels helps on new rows, and stays calibrated", {
  test <- dealers[-(1:3000), ]
  risk <- function(formula) {
    suppressMessages(
      predict(fit_scorecard(formula, dealers[1:3000, ]), test)
    )
  }
  both <- risk(y ~ .)
  expect_gt(metric_auc(test$y, both), metric_auc(test$y, risk(y ~ x)))
  expect_lt(abs(coef(glm(test$y ~ qlogis(both), binomial))[[2]] - 1), 0.2)
})

test_that("a card with target codes judges its training rows out of fold", {
  train <- dealers[1:3000, ]
  coded <- fit_scorecard(y ~ ., train, encode_target())
  expect_message(score <- predict(coded, train, "points"), class = "prepline_message_training")
  expect_equal(metric_auc(train$y, -score), coded$statistics$auc)
  expect_equal(monitor(coded, train)$periods$gini, coded$statistics$gini)
  expect_identical(gains_table(coded, train), gains_table(coded))
  expect_refusal(update(coded, train, refit = "coefficients"), "leak")
})

test_that("group and time reach the screen, and outlive a refit and an edit", {
  withr::local_seed(6)
  clients <- data.frame(client = 1:300, zip = paste(sample(200, 300, TRUE)), x = rnorm(300))
  clients$y <- rbinom(300, 1, plogis(clients$x))
  data <- transform(clients[rep(1:300, 6), ], month = rep(1:6, each = 300), z = rnorm(1800))
  expect_true("zip" %in% names(coef(fit_scorecard(y ~ zip + x + z, data))))
  card <- fit_scorecard(y ~ ., data, group = client, time = month, method = "woe")
  for (card in list(card, update(card, data), edit_bins(card, data, x, cuts = 0))) {
    expect_identical(card$recipe$design[c("group", "time")], list(group = "client", time = "month"))
    expect_identical(tidy(card, "drop_weak")$column, c("zip", "x", "z"))
    expect_lt(tidy(card, "drop_weak")$iv_cv[[1]], 0.02)
  }
  expect_no_error(update(card, data[c("x", "y", "z", "zip")], refit = "intercept"))
})

test_that("only the user's own binning or outcome filter switches the screening off", {
  data <- portfolio()
  stages <- function(...) {
    pluck_all(fit_scorecard(y ~ ., data, ..., method = "woe")$recipe$steps, "type", "")
  }
  expect_identical(stages(drop_nzv()), c("drop_nzv", "drop_weak", "bin_woe"))
  expect_identical(stages(drop_unrelated()), c("drop_unrelated", "bin_woe"))
  expect_identical(stages(bin_woe()), "bin_woe")
  cleaned <- fit_scorecard(y ~ ., data, clean_strings(), method = "woe")
  expect_equal(predict(cleaned, data), predict(fit_scorecard(y ~ ., data, method = "woe"), data))
  expect_no_error(fit_scorecard(y ~ job, data, encode_target(), method = "woe"))
})
