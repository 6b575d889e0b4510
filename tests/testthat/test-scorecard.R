data <- portfolio()
card <- fit_scorecard(y ~ ., data, bin_woe(special = list(debt = -1)))
new <- portfolio(200, seed = 2)
new$job[1:2] <- c("pilot", NA)
new$age[3] <- NA

scored <- function(card, type, ...) suppressMessages(predict(card, new, type = type, ...))

woe_table <- function(card, data) predict(card$recipe, data)

test_that("without the penalty and the sign rule the fit is glm()'s", {
  data$w <- rep(1:3, 2000)
  data$copy <- data$age
  plain <- fit_scorecard(y ~ ., data, weights = w, penalty = 0, signs = FALSE)
  model <- glm(y ~ ., binomial, woe_table(plain, data), data$w, control = list(epsilon = 1e-12))
  expect_equal(coef(plain), coef(model))
  expect_equal(predict(plain, data), unname(fitted(model)))
  report <- summary(plain)
  expect_equal(report$coefficients$std_error, unname(sqrt(diag(vcov(model)))), tolerance = 1e-5)
  expect_equal(report$coefficients$vif[-1], unname(diag(solve(cov2cor(vcov(model)[-1, -1])))),
    tolerance = 1e-5
  )
  expect_equal(report$statistics$aic, AIC(model))
  expect_equal(report$statistics$null_deviance, model$null.deviance)
  expect_equal(report$statistics$auc, metric_auc(data$y, -predict(plain, data, "points"), data$w))
  expect_match(report$excluded$reason[report$excluded$column == "copy"], "collinear")
})

test_that("the penalised, signed fit is the constrained optimum", {
  # A noisy copy of the sum of two columns, which the model wants to subtract.
  withr::local_seed(1)
  data <- data.frame(b = rnorm(3000), error = rnorm(3000))
  data <- transform(data, a = b + error, c = error + 0.4 * b, y = rbinom(3000, 1, plogis(b)))
  fit <- function(...) fit_scorecard(y ~ a + c, data, bin_woe(), ...)
  free <- fit(signs = FALSE, penalty = 5)
  x <- cbind(1, as.matrix(woe_table(free, data)[c("a", "c")]))
  loss <- function(beta) {
    -2 * sum(dbinom(data$y, 1, plogis(x %*% beta), log = TRUE)) + 5 * sum(beta[-1]^2)
  }
  optimum <- function(lower) {
    optim(c(0, 1, 1), loss, method = "L-BFGS-B", lower = lower, control = list(factr = 1))$par
  }
  expect_equal(unname(coef(free)), optimum(-Inf), tolerance = 1e-4)
  expect_lt(coef(free)[["c"]], 0)
  expect_equal(
    unname(coef(fit(penalty = 5, force = "c"))), optimum(c(-Inf, 0, 0)),
    tolerance = 1e-4
  )
  expect_identical(summary(fit())$excluded$reason, "against its weight of evidence")
})

test_that("a large table, started from a sample of its rows, still gives glm()'s fit", {
  data <- portfolio(410000)[c("age", "job", "y")]
  data <- data[order(data$job), ]
  plain <- fit_scorecard(y ~ ., data, bin_woe(), penalty = 0)
  counts <- stats::aggregate(list(n = rep(1, nrow(data))), woe_table(plain, data), sum)
  expect_equal(coef(plain), coef(glm(y ~ age + job, binomial, counts, n)), tolerance = 1e-7)
})

test_that("every score is the sum of the row's points on the printed card", {
  table <- tidy(card)
  expect_identical(table$points, round(table$points))
  points_of <- function(value, column) {
    rows <- table[table$column == column, ]
    found <- if (is.na(value)) {
      rows$bin == "(missing)"
    } else if (is.character(value)) {
      named <- grepl(value, rows$bin)
      if (any(named)) named else rows$bin == "(unseen)"
    } else {
      special <- rows$lower == value & rows$upper == value
      if (any(special, na.rm = TRUE)) special else rows$lower < value & value <= rows$upper
    }
    rows$points[which(found)]
  }
  terms <- lapply(rlang::set_names(card$recipe$outputs), function(column) {
    vapply(new[[column]], points_of, 0, column, USE.NAMES = FALSE)
  })
  expect_true(anyNA(new$income) && any(new$debt == -1))
  expect_identical(as.list(scored(card, "terms")), terms)
  expect_identical(scored(card, "points"), table$points[[1]] + Reduce(`+`, terms))
})

test_that("unrounded points map back to the probability", {
  exact <- fit_scorecard(y ~ ., data, whole_points = FALSE)
  prob <- scored(exact, "prob")
  expect_equal(scored(exact, "points"), 600 + 20 * log2((1 - prob) / prob / 50))
  two <- from_counts(c("safe", "risky"), c(10000, 2500), c(100, 100))
  simple <- fit_scorecard(y ~ x, two, penalty = 0, whole_points = FALSE)
  expect_equal(predict(simple, data.frame(x = c("safe", "risky")), "points"), c(620, 580))
})

test_that("reasons are the columns that cost most", {
  table <- tidy(card)[tidy(card)$n > 0, ]
  terms <- as.matrix(scored(card, "terms"))
  lost <- t(c(tapply(table$points, table$column, max)[colnames(terms)]) - t(terms))
  expected <- t(apply(lost, 1, function(x) replace(names(x), x <= 0, NA)[order(-x)]))
  expect_identical(
    unname(as.matrix(scored(card, "reasons", n_reasons = 4))), unname(expected[, 1:4])
  )
  expect_identical(dim(predict(card, new[0, ], "reasons")), c(0L, 3L))
})

test_that("text and factor outcomes need their event", {
  data$y <- c("good", "bad")[data$y + 1]
  expect_refusal(fit_scorecard(y ~ ., data), "event")
  expect_refusal(fit_scorecard(y ~ ., transform(data, y = factor(y))), "event")
  expect_refusal(fit_scorecard(age ~ ., data), "outcome", "two values")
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
  capped <- fit(max_correlation = 0.7)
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

test_that("update() can keep the bins, or all but the intercept", {
  later <- portfolio(seed = 3)
  later <- later[later$y == 1 | later$noise > 0, ]
  plain <- fit_scorecard(y ~ ., data, penalty = 0)
  woe <- woe_table(plain, later)
  refitted <- update(plain, later, refit = "coefficients")
  expect_identical(tidy(refitted)[c("bin", "woe")], tidy(plain)[c("bin", "woe")])
  expect_equal(coef(refitted), coef(glm(y ~ ., binomial, woe)), tolerance = 1e-6)
  shifted <- update(plain, later, refit = "intercept")
  expect_identical(tidy(shifted)$points[-1], tidy(plain)$points[-1])
  expect_equal(mean(predict(shifted, later)), mean(later$y))
  expect_equal(monitor(shifted, later)$periods$psi, 0)
  expect_refusal(update(plain, transform(later, age = "old"), refit = "intercept"), "type", "age")
})

test_that("the gains table agrees with direct counts", {
  score <- predict(card, data, "points")
  gains <- gains_table(card, data)
  expect_identical(gains, gains_table(card))
  expect_identical(nrow(gains), 10L)
  over_cutoffs <- function(f) vapply(gains$cutoff, function(cutoff) f(score >= cutoff), 0)
  expect_equal(gains$approval_rate, over_cutoffs(mean))
  expect_equal(gains$bad_rate, over_cutoffs(function(approved) mean(data$y[approved])))
  every <- gains_table(card, data, cutoffs = score)
  ks <- suppressWarnings(ks.test(score[data$y == 0], score[data$y == 1]))$statistic[[1]]
  expect_equal(c(max(every$ks), card$statistics$ks), c(ks, ks))
  expect_equal(weighted.mean(gains$lift, gains$n), 1)
})

test_that("a card prints and plots", {
  expect_snapshot(card)
  expect_output(print(summary(card)), "penalised.*Excluded")
  for (type in c("bins", "iv", "scores")) expect_draws(plot(card, type))
  expect_draws(plot(card$recipe, detail = "columns"))
})

dealers <- withr::with_seed(1, {
  id <- sample(1000, 23000, TRUE)
  x <- rnorm(23000)
  data.frame(id = paste(id), x, y = rbinom(23000, 1, plogis(x / 2 - 1 + rnorm(1000, sd = 0.7)[id])))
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
