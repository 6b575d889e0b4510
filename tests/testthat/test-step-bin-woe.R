exact <- function(...) bin_woe(..., objective = "iv", smoothing = 0)

test_that("the search equals brute force for every shape", {
  withr::local_seed(1)
  for (round in 1:25) {
    others <- rpois(8, 6) + 1
    events <- rpois(8, runif(8, 0, 8))
    max_bins <- sample(2:8, 1)
    min_share <- sample(c(0, 0.05, 0.1, 0.2), 1)
    data <- from_counts(1:8, others, events)
    for (shape in c("increasing", "decreasing", "monotone", "peak", "valley", "free")) {
      best <- brute_force(others, events, function(g, e) {
        allowed <- length(e) <= max_bins && all(e > 0, g + e >= min_share * nrow(data) - 1e-9)
        if (allowed && has_shape(e / (e + g), shape)) plain_iv(g, e) else NA
      })
      table <- step_table(data, exact(max_bins = max_bins, min_share = min_share, shape = shape))
      expect_equal(sum(table$iv), best)
      expect_true(has_shape(table$rate, shape) && nrow(table) <= max_bins)
    }
  }
})

test_that("levels are ordered by rate before they are grouped", {
  others <- c(30, 12, 25, 9, 40, 21)
  events <- c(3, 14, 9, 2, 31, 1)
  order <- order(events / others)
  best <- brute_force(others[order], events[order], function(g, e) {
    if (length(e) <= 3) plain_iv(g, e) else NA
  })
  table <- step_table(from_counts(letters[1:6], others, events), exact(max_bins = 3, min_share = 0))
  expect_equal(sum(table$iv), best)
  ranked <- from_counts(ordered(letters[1:6]), others, events)
  expect_identical(
    step_table(ranked, exact(shape = "free"))$n,
    step_table(transform(ranked, x = as.integer(x)), exact(shape = "free"))$n
  )
})

test_that("given cuts reproduce the book's table, and glm() has slope 1", {
  data <- read_shared("Stat_FE3.csv")
  step <- bin_woe(credit_sum, cuts = c(10000, 30000, 50000), smoothing = 0)
  rec <- fit_recipe(open_account_flg ~ credit_sum, data, step)
  expect_identical(tidy(rec, 1)$events, c(2825, 13428, 3299, 1467))
  expect_equal(sum(tidy(rec, 1)$iv), 0.05648614227030459)
  model <- glm(open_account_flg ~ ., binomial, predict(rec, data))
  expect_equal(unname(coef(model)), c(log(21019 / 98503), 1))
})

test_that("the IV is at least optbinning's on real columns", {
  tables <- real_tables()
  peer <- utils::read.csv(shared_path("bench", "peer-iv.csv"))
  ours <- mapply(function(table, column) {
    data <- stats::na.omit(tables[[table]][c("y", column)])
    sum(step_table(data, exact(shape = "monotone", candidates = Inf))$iv)
  }, peer$table, peer$column)
  expect_gt(length(ours), 30)
  expect_identical(peer$column[ours < peer$iv - 1e-10], character())
})

test_that("predicting the training rows reproduces the table, cuts on values included", {
  data <- data.frame(x = rep(c(0.3, 0.1 + 0.2, 0.4), each = 2), y = 0:1)
  rec <- fit_recipe(y ~ x, data, bin_woe(cuts = 0.1 + 0.2, output = "number"))
  expect_identical(predict(rec, data)$x, c(1, 1, 1, 1, 2, 2))
  data <- mixed_table(5000)
  rec <- fit_recipe(y ~ ., data, exact(output = "label", shape = "free"))
  counts <- lapply(predict(rec, data)[rec$outputs], function(bins) as.double(table(bins)))
  expect_identical(unlist(counts, use.names = FALSE), tidy(rec, 1)$n)
})

test_that("special codes keep their own evidence", {
  for (code in c(-9, 2.5)) {
    data <- data.frame(x = c(rep(code, 4), 1:4, NA, NA), y = c(1, 1, 1, 0, 0, 0, 0, 1, 0, 1))
    rec <- fit_recipe(y ~ x, data[rep(1:10, 25), ], exact(special = code))
    expect_equal(predict(rec, data.frame(x = code))$x, log(3))
    expect_identical(utils::tail(tidy(rec, 1)$n, 2), c(100, 50))
  }
  table <- step_table(data.frame(x = c(-9, -9, NA, NA), y = c(0, 1, 1, 1)), bin_woe(special = -9))
  expect_identical(table$bin, c("-9", "(missing)"))
  expect_identical(table$n, c(2, 2))
  # Each class's share gains 0.5 + 2 * (1 - 2 / 20) over the one row of the rarer class.
  expect_equal(table$woe, log((c(1, 2) / 3 + 2.3) / (c(1, 0) + 2.3)))
  expect_identical(table$flag, rep("few rows", 2))
})

test_that("a rare bin's evidence grows steadily with its rows", {
  woe <- vapply(1:22, function(n) {
    data <- data.frame(x = rep(c(1, NA), c(1000, n)), y = c(rep(0:1, c(900, 100)), rep(1, n)))
    utils::tail(step_table(data, bin_woe())$woe, 1)
  }, 0)
  expect_true(all(diff(c(0, woe)) > 0 & diff(c(0, woe)) < 0.4))
  expect_gt(woe[[18]], log(9))
})

test_that("cuts and special values can differ by column", {
  data <- mixed_table()
  step <- bin_woe(cuts = list(age = 40, score = 0:1), special = list(age = 18, job = "nurse"))
  table <- step_table(data, step, y ~ age + score + job)
  expect_identical(
    table$bin[1:6], c("(-Inf, 40]", "(40, Inf)", "18", "(-Inf, 0]", "(0, 1]", "(1, Inf)")
  )
  expect_equal(table$n[table$bin == "nurse"], sum(data$job %in% "nurse"))
  expect_identical(
    step_table(data, bin_woe(age, score, cuts = c(score = 0, age = 40)))$upper, c(40, Inf, 0, Inf)
  )
  expect_refusal(step_table(data, bin_woe(missing_as = list(job = "typo"))), "argument", "typo")
  expect_refusal(step_table(data, bin_woe(cuts = list(typo = 1))), "absent", "typo")
  expect_refusal(step_table(data, bin_woe(cuts = list(job = 1))), "type", "`job`")
})

test_that("ties, open ends and given cuts survive", {
  flag <- rep(0:1, c(90, 10))
  expect_identical(step_table(data.frame(x = flag, y = flag), bin_woe())$n, c(90, 10))
  rec <- fit_recipe(y ~ x, data.frame(x = 1:100, y = 1:100 > 50), bin_woe(max_bins = 3))
  expect_identical(
    predict(rec, data.frame(x = c(-Inf, -1e9, 1e9, Inf)))$x,
    rep(range(tidy(rec, 1)$woe), each = 2)
  )
  table <- step_table(data.frame(x = c(0, 0, 1, 5), y = c(0, 1, 0, 1)), exact(cuts = c(0, 2, 3)))
  expect_identical(table$n, c(2, 1, 0, 1))
  expect_identical(table$flag, c(NA, "one class", "empty", "one class"))
  expect_true(all(is.finite(table$woe)))
})

test_that("pure bins follow the documented smoothing, or are avoided without it", {
  data <- from_counts(c("a", "b"), c(5, 2), c(0, 3))
  a <- 0.5 / 3
  expect_equal(step_table(data, bin_woe())$woe, log((c(0, 1) + a) / (c(5, 2) / 7 + a)))
  expect_identical(step_table(data, exact())$bin, "a, b")
})

test_that("the scale of the weights does not move the cuts", {
  data <- data.frame(x = 1:10, y = c(0, 0, 1, 0, 0, 1, 0, 1, 1, 1))
  cuts <- lapply(c(0.01, 1, 1000), function(weight) {
    step_table(data, exact(min_share = 0.2), weights = rep(weight, 10))$upper
  })
  expect_gt(length(cuts[[1]]), 1)
  expect_identical(cuts, cuts[c(2, 2, 2)])
})

test_that("candidates cap the cuts, and isolate a spike", {
  data <- withr::with_seed(1, data.frame(x = runif(2000), y = rbinom(2000, 1, 0.4)))
  quartered <- step_table(data, exact(candidates = 3, shape = "free", min_share = 0))
  expect_identical(quartered$n, rep(500, 4))
  data$x[1:700] <- 0.51
  data$y[1:700] <- rep(c(0, 1, 1, 1, 1), 140)
  expect_true(700 %in% step_table(data, exact(candidates = 20, shape = "free"))$n)
  many <- data.frame(x = 1:20000, y = 0:1)
  expect_refusal(step_table(many, bin_woe(candidates = Inf)), "limit", "candidates")
})
