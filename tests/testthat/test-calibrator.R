estimates <- function(...) tidy(fit_calibrator(...))$estimate
methods <- c("platt", "isotonic", "beta", "temperature", "venn_abers")

test_that("the parametric maps follow the worked examples", {
  expect_near(on_worked(estimates, scale = "raw"), c(-4.6027, 6.4305), 2e-4)
  expect_near(estimates(c(0, 0, 1, 1), c(-2, -1, 1, 2)), c(0, .6740), 1e-4)
  expect_near(on_worked(estimates, "beta"), c(2.596939, 1.624341, -1.272119), 1e-5)
  expect_near(on_worked(estimates, "temperature"), 1.172158)
  logits <- rbind(c(2, 0, 0), c(0, 3, 1), c(1, 0, 4), c(3, 1, 0), c(0, 2, 0))
  fit <- fit_calibrator(c(0, 1, 0, 0, 2), logits, "temperature")
  expect_near(tidy(fit)$estimate, 2.42796, 1e-5)
  expect_near(metric_log_loss(c(0, 1, 0, 0, 2), predict(fit, logits)), .961822)
})

test_that("the isotonic map follows the worked examples and isoreg()", {
  isotonic <- function(truth, score, at = score, ...) {
    predict(fit_calibrator(truth, score, "isotonic", ...), at)
  }
  expect_equal(on_worked(isotonic, c(.1, .46, .71, .865, .99, NA)), c(0, 1, 5, 10, 12, NA) / 12)
  expect_equal(isotonic(c(0, 0, 1, 0, 1, 1), c(1, 2, 2, 3, 4, 4)), c(0, 1, 1, 1, 3, 3) / 3)
  expect_equal(isotonic(c(1, 1, 0, 0), c(1, 1, 1, 2)), rep(0.5, 4))
  expect_identical(isotonic(c(0, 0, 1, 1), 1:4 / 5, c(0.05, 0.95, -Inf, Inf)), c(0, 1, 0, 1))
  expect_identical(isotonic(c(0, 1, 0, 1), 1:4, weights = c(1, 0, 1, 1)), c(0, 0, 0, 1))
  withr::local_seed(1)
  for (n in c(10, 200, 3000)) {
    score <- sort(rnorm(n))
    truth <- rbinom(n, 1, plogis(score))
    expect_equal(isotonic(truth, score), isoreg(score, truth)$yf)
  }
})

test_that("Venn-Abers equals two isotonic refits", {
  fit <- on_worked(fit_calibrator, "venn_abers")
  expect_equal(predict(fit, c(.1, .55, .72, .8, .95)), c(1 / 7, 1 / 4, 10 / 17, 7 / 11, 4 / 5))
  for (seed in 1:12) {
    x <- random_scores(seed, 10 + 3 * seed)
    probes <- c(-1, 2, unique(x$prob), unique(x$prob) + 1e-9)
    refit <- function(score, class) {
      truth <- c(x$truth == "b", class)
      predict(fit_calibrator(truth, c(x$prob, score), "isotonic", c(x$weights, 1)), score)
    }
    low <- sapply(probes, refit, FALSE)
    high <- sapply(probes, refit, TRUE)
    fit <- fit_calibrator(x$truth, x$prob, "venn_abers", x$weights)
    expect_equal(predict(fit, probes), high / (1 - low + high))
  }
})

test_that("the two-class QPSK experiment falls within its spreads", {
  withr::local_seed(1)
  draw <- function(y = rbinom(20000, 1, 0.5)) list(y = y, u = rnorm(20000, 4 * y - 2, sqrt(2)))
  a <- draw()
  b <- draw()
  true <- function(x) plogis(2 * x$u)
  error <- function(score, ...) {
    mean(abs(predict(fit_calibrator(a$y, score(a), ...), score(b)) - true(b)))
  }
  expect_lt(max(abs(estimates(a$y, a$u) - c(0, 2)) / c(.026, .034)), 3)
  expect_lt(error(function(x) x$u), .005)
  expect_near(error(function(x) x$u, "isotonic"), .008, .002)
  expect_near(estimates(a$y, 4 * a$u, "temperature"), 2, 3 * .034)
  expect_lt(max(abs(estimates(a$y, plogis(a$u), "beta") - c(2, 2, 0)) / c(.13, .12, .18)), 3)
  expect_near(error(true, scale = "raw"), .035, .001)
  expect_lt(error(true), .005)
  expect_lt(metric_ece(b$y, true(b)), .007)
  expect_near(
    metric_all(b$y, true(b))$value[c(1, 3, 5:7)], c(.97725, .8427, .19308, .05776, .92135), .01
  )
})

test_that("the four-class QPSK experiment is reproduced, and its forest repaired", {
  skip_on_cran()
  skip_if_not_installed("ranger")
  skip_if_not_installed("nnet")
  withr::local_seed(1)
  centres <- cbind(c(-1, -1, 1, 1), c(-1, 1, -1, 1))
  true <- function(r) prop.table(exp(as.matrix(r) %*% t(centres)), 1)
  expect_near(c(true(cbind(0.5, -0.25))), c(.167405, .101536, .455054, .276004))
  class <- sample(4, 1e5, TRUE)
  data <- data.frame(centres[class, ] + rnorm(2e5), y = factor(class))
  parts <- split_data(data)
  error <- function(prob) mean(abs(prob - true(parts$test[1:2])))
  logistic <- nnet::multinom(y ~ X1 * X2 + I(X1^2) + I(X2^2), parts$train, trace = FALSE)
  expect_lt(error(predict(logistic, parts$test, "probs")), .005)
  expect_near(metric_accuracy(parts$test$y, true(parts$test[1:2])), .7079, .01)
  forest <- ranger::ranger(
    y ~ ., parts$train,
    num.trees = 100, min.node.size = 1, probability = TRUE, num.threads = 2, verbose = FALSE
  )
  votes <- predict(forest, parts$test, num.threads = 2)$predictions
  expect_near(error(votes), .08, .01)
  repaired <- function(method, score, new) {
    error(predict(fit_calibrator(parts$train$y, score, method), new))
  }
  for (method in methods) expect_lt(repaired(method, forest$predictions, votes), error(votes))
  expect_lt(repaired("temperature", true(2 * parts$train[1:2]), true(2 * parts$test[1:2])), .005)
})

for (method in methods) {
  test_that(paste(method, "takes weights, awkward scores and JSON"), {
    path <- withr::local_tempfile()
    for (classes in 2:3) {
      x <- random_scores(1, classes = classes)
      fit <- fit_calibrator(x$truth, x$prob, method, x$weights)
      at <- rep(1:300, x$weights)
      repeated <- fit_calibrator(
        x$truth[at], if (classes == 2) x$prob[at] else x$prob[at, ], method
      )
      expect_equal(predict(fit, x$prob), predict(repeated, x$prob), tolerance = 1e-6)
      write_recipe(fit, path)
      expect_identical(read_recipe(path), fit)
      expect_output(print(fit), method)
      expect_draws(plot(fit))
    }
    expect_equal(rowSums(predict(fit, x$prob)), rep(1, 300))
    expect_identical(predict(fit, as.data.frame(x$prob[, 3:1])), predict(fit, x$prob))
    for (score in list(c(0, 0, 1, 1), rep(0.3, 4), 4:1 / 5)) {
      result <- predict(fit_calibrator(c(0, 0, 1, 1), score, method), c(0, 0.3, 1))
      expect_true(all(result >= 0 & result <= 1))
    }
  })

  for_each_dialect(paste(method, "gives in SQL what it gives in R"), function(dialect) {
    for (classes in 2:3) {
      x <- random_scores(1, classes = classes)
      fit <- fit_calibrator(x$truth, x$prob, method)
      score <- rbind(as.matrix(x$prob)[1:40, , drop = FALSE], 0, 1, NA, 0.123)
      new <- data.frame(id = 1:44, s = unname(score))
      sql <- as_sql(fit, upload(new, dialect), dialect, keep = "id", score = names(new)[-1])
      expected <- data.frame(id = 1:44, probability = predict(fit, drop(score)))
      expect_same_rows(
        run_sql(sql, dialect), rlang::set_names(expected, chartr(".", "_", names(expected)))
      )
    }
  })
}

test_that("bad scores and damaged files are refused", {
  expect_refusal(fit_calibrator(0:1, c(0, Inf)), "argument", "finite")
  expect_refusal(fit_calibrator(0:1, c(0, 2), "beta"), "argument", "from 0 to 1")
  expect_refusal(fit_calibrator(c(1, 1), c(0.1, 0.2)), "outcome", "both")
  expect_refusal(fit_calibrator(rep(1:0, each = 50), 1:100, "isotonic"), "direction", "negate")
  fit <- on_worked(fit_calibrator)
  expect_refusal(predict(fit, 600), "argument", "from 0 to 1")
  fit$program$ops <- list()
  expect_refusal(write_recipe(fit, tempfile()), "damaged")
})

test_that("a shift restores the event rate after undersampling", {
  data <- portfolio(40000)
  balanced <- sample_rows(data, c(`0` = 4000, `1` = 4000), by = y)
  card <- fit_scorecard(y ~ age + debt + job, balanced)
  shifted <- shift_event_rate(card, to = mean(data$y))
  expect_near(mean(predict(shifted, data)), mean(data$y), 0.005)
  expect_equal(predict(shifted, data), shift_event_rate(predict(card, data), 0.5, mean(data$y)))
  expect_equal(predict(shift_event_rate(shifted, to = 0.5), data), predict(card, data))
  expect_equal(
    shift_event_rate(cbind(a = .5, b = .5), c(1, 1), c(b = 1, a = 3)), cbind(a = .75, b = .25)
  )
})

calibrated_card <- function(data = portfolio(3000)) {
  card <- fit_scorecard(y ~ age + score, transform(data, score = debt)[1:2000, ])
  later <- transform(data, score = debt, id = seq_along(y))[-(1:2000), -1]
  calibrator <- fit_calibrator(later$y, predict(card, later), "isotonic")
  list(plain = card, card = attach_calibrator(card, calibrator), fit = calibrator, rows = later)
}

test_that("a card's probabilities pass through its calibrator, until it is refitted", {
  x <- calibrated_card()
  expect_identical(predict(x$card, x$rows), predict(x$fit, predict(x$plain, x$rows)))
  expect_identical(predict(x$card, x$rows, "points"), predict(x$plain, x$rows, "points"))
  expect_equal(monitor(x$card, x$rows)$periods$expected, mean(x$rows$y))
  expect_output(print(x$card), "isotonic")
  path <- withr::local_tempfile()
  write_recipe(x$card, path)
  expect_identical(read_recipe(path), x$card)
  expect_message(refit <- update(x$card, x$rows), class = "prepline_message_calibrator")
  expect_identical(refit, update(x$plain, x$rows))
  on_points <- fit_calibrator(x$rows$y, predict(x$plain, x$rows, "points"))
  expect_refusal(attach_calibrator(x$plain, on_points), "argument", "probabilities")
  backwards <- fit_calibrator(x$rows$y == 0, predict(x$plain, x$rows))
  expect_refusal(attach_calibrator(x$plain, backwards), "argument", "reverse")
  expect_refusal(attach_calibrator(x$card, x$fit), "argument", "already")
})

for_each_dialect("a calibrated card gives in SQL what it gives in R", function(dialect) {
  x <- calibrated_card()
  result <- run_sql(as_sql(x$card, upload(x$rows, dialect), dialect, keep = "id"), dialect)
  expect_equal(result$probability[order(result$id)], predict(x$card, x$rows))
})

test_that("a long isotonic fit, which sorts only some rows, equals one that sorts them all", {
  withr::local_seed(1)
  for (score in list(runif(2e4), rnorm(2e4), round(rexp(2e4), 3), c(1e50, runif(2e4)))) {
    for (rate in list(plogis(3 * score - 2), 0.3, score > 0.5)) {
      weights <- if (length(rate) == 1) runif(length(score), 1, 2)
      rows <- scored_rows(rbinom(length(score), 1, rate), score, weights, NULL, FALSE)
      all <- lapply(tally_rows(rows), rev)
      pools <- pool_violators_cpp(all$events, all$others)
      expected <- new_table(
        lower = all$score[c(1, head(pools$last, -1) + 1)], upper = all$score[pools$last],
        n = pools$n, events = pools$events
      )
      expect_equal(isotonic_pools(rows), expected, tolerance = 1e-12)
    }
  }
})
