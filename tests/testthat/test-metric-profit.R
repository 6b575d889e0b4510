test_that("the best cut-off under limits is the one that brute force finds", {
  for (seed in 1:5) {
    withr::local_seed(seed)
    points <- round(rnorm(200, 550, 20))
    y <- rbinom(200, 1, plogis((530 - points) / 15))
    loss <- -runif(200, 1, 4)
    cutoffs <- sort(unique(points))
    over_cutoffs <- function(f) vapply(cutoffs, function(x) f(points >= x), 0)
    approval <- over_cutoffs(mean)
    rate <- over_cutoffs(function(ok) mean(y[ok]))
    earned <- over_cutoffs(function(ok) mean(ok * ifelse(y == 1, loss, 1)))
    expect_best <- function(value, is_allowed, ...) {
      at <- which.max(replace(value, !is_allowed, NA))
      best <- best_threshold(y, points, points = TRUE, ...)
      expect_equal(c(best$threshold, abs(best$value)), c(cutoffs[[at]], abs(value[[at]])))
      expect_equal(c(best$fn, best$bad_rate), c(sum(y[points >= cutoffs[[at]]]), rate[[at]]))
      risk <- plogis(-points / 100)
      expect_equal(mean(risk < best_threshold(y, risk, ...)$threshold), approval[[at]])
    }
    profit <- list(good = 1, bad = loss)
    expect_best(earned, TRUE, profit = profit)
    expect_best(earned, approval >= 0.9, profit = profit, min_approval = 0.9)
    expect_best(earned, rate <= 0.08, profit = profit, max_bad_rate = 0.08)
    expect_best(approval, rate <= 0.15, max_bad_rate = 0.15)
    expect_best(-rate, approval >= 0.5, min_approval = 0.5)
  }
})

test_that("impossible limits and unclear amounts are refused", {
  best <- function(...) best_threshold(c(0, 0, 1, 1), 1:4, ...)
  expect_refusal(best(max_bad_rate = 0.1, min_approval = 0.75), "constraint", "33.3%")
  expect_refusal(best(profit = c(good = 1, bad = 5)), "argument", "negative")
  expect_refusal(best(profit = list(good = 1:3, bad = -1)), "argument", "each row")
  expect_refusal(best(profit = c(good = 1, bad = -1), metric = "f"), "argument", "only one")
  gaps <- list(good = c(1, NA, 1, 1), bad = -1)
  expect_refusal(best(profit = gaps), "missing", "profit")
  expect_equal(best(profit = gaps, na_rm = TRUE)$value, 1 / 3)
})
