area <- function(x, y) sum(diff(x) * (y[-1] + y[-length(y)]) / 2)

test_that("the ROC curve follows the worked example, with weights and ties", {
  roc <- on_worked(curve_roc)
  expect_equal(roc$tpr * 8, c(0, cumsum(worked$truth)))
  expect_equal(roc$fpr * 12, c(0, cumsum(1 - worked$truth)))
  weighted <- on_worked(curve_roc, worked$weights)
  expect_equal(weighted$tpr[-1] * 11, c(1, 2, 2, 3, 4, 4, 9, rep(10, 6), rep(11, 6)))
  expect_equal(weighted$fpr[-1] * 43, c(0, 0, 1, 1, 1, 2, 2, 2, 12, 22:25, 25, 30:33, 43))
  areas <- sapply(c("pessimistic", "diagonal", "optimistic"), function(ties) {
    with(curve_roc(worked$truth, replace(worked$score, 4, 0.88), ties = ties), area(fpr, tpr))
  })
  expect_near(areas, c(82, 82.5, 83) / 96)
  hull <- curve_roc(c(1, 1, 0, 1, 1, 0, 0, 1, 0, 0), c(9:1 / 10, 0.05), hull = TRUE)
  expect_equal(area(hull$fpr, hull$tpr), 0.88)
  expect_identical(hull$threshold, c(Inf, 0.8, 0.5, 0.2, 0.05))
})

test_that("the other curves follow the worked example", {
  pr <- on_worked(curve_precision_recall)
  expect_near(c(area(pr$recall, pr$precision), pr$precision[c(1, 21)]), c(.825546, 1, 0.4))
  cap <- on_worked(curve_cap)
  expect_equal(c(area(cap$share, cap$captured), area(cap$share, cap$ideal)), c(.71875, 0.8))
  expect_equal(on_worked(curve_cap, at = c(0.25, 0.33, 0.5))$captured, c(.5, .625, .875))
  expect_equal(on_worked(curve_lift, at = c(0.25, 1))$lift, c(2, 1))
  ks <- on_worked(curve_ks)
  expect_near(ks[which.max(ks$gap), c("threshold", "gap")], c(0.72, 17 / 24))
})

test_that("the Lorenz curve follows the worked examples", {
  curve <- curve_lorenz(c(6000, 1000, 2000, 1000))
  expect_equal(curve$held, c(0, .1, .2, .4, 1))
  gini <- function(...) attr(curve_lorenz(...), "gini")
  expect_equal(
    c(gini(c(6, 1, 2), c(1, 2, 1)), gini(rep(2500, 4)), gini(c(0, 1, 2, 7))), c(.4, 0, .55)
  )
  expect_draws(plot(curve))
  expect_refusal(curve_lorenz(c(1, -1)), "argument", "negative")
})
