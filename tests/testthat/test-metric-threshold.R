test_that("the best threshold is that of a search through them all", {
  for (metric in c("corner", "accuracy", "youden")) {
    expect_identical(on_worked(best_threshold, metric)$threshold, 0.72)
  }
  truth <- c(1, 0, 0, 1, rep(0, 6))
  expect_identical(best_threshold(truth, 10:1 / 10, "corner")$threshold, 0.7)
  expect_near(best_threshold(truth, 10:1 / 10, "accuracy")[1:2], c(1, 0.9))
  x <- random_scores(3)
  cuts <- c(Inf, unique(x$prob))
  for (name in c("f", "mcc", "kappa", "balanced_accuracy")) {
    at <- function(cut) {
      get(paste0("metric_", name))(x$truth, x$prob, x$weights, threshold = cut, undefined = 0)
    }
    best <- best_threshold(x$truth, x$prob, name, weights = x$weights)
    expect_equal(c(best$value, at(best$threshold)), rep(max(sapply(cuts, at)), 2))
  }
  cost <- function(cut) mean(ifelse(x$truth == "b", 5 * (x$prob < cut), x$prob >= cut))
  expect_equal(
    best_threshold(x$truth, x$prob, costs = c(fn = 5, fp = 1))$value, min(sapply(cuts, cost))
  )
  expect_refusal(on_worked(best_threshold, costs = c(1, 5)), "argument", "fp and fn")
})

test_that("the swap sets hold the whole difference in profit", {
  new <- rev(worked$score)
  sets <- on_worked(swap_set, new, approval = 0.4, profit = c(good = 1, bad = -5))
  earned <- function(score) sum((1 - 6 * worked$truth)[rank(score) <= 8])
  expect_identical(sets$n, c(0, 8, 8, 4))
  expect_identical(sum(sets$gain), earned(new) - earned(worked$score))
  expect_identical(on_worked(swap_set, new, thresholds = 0.59)[1:3], sets[1:3])
  expect_refusal(on_worked(swap_set, new), "argument", "either")
})
