test_that("scores and calibration errors follow the worked examples", {
  expect_near(on_worked(decompose_score), c(.202535, .094202, .131667, .24))
  parts <- on_worked(decompose_score, metric = "log_loss")
  expect_near(c(parts$score, sum(unlist(parts[-1]) * c(1, -1, 1))), rep(.586777, 2))
  errors <- function(...) {
    c(
      on_worked(metric_ece, bins = 5, ...), on_worked(metric_mce, bins = 5, ...),
      on_worked(metric_ece, ...)
    )
  }
  expect_equal(c(errors(), errors(closed = "left")), c(.2175, .364, .2265, .2175, .324, .2355))
  expect_near(metric_log_loss(c(1, 1), c(0, 0.5)), 17.616, 1e-3)
  expect_identical(metric_log_loss(c(1, 1), c(0, 0.5), clip = 0), Inf)
  for (weights in list(c(3, 1), c(3000, 1000))) {
    expect_equal(metric_brier(1:0, c(.8, .6), weights), .12)
  }
  x <- random_scores(1, classes = 3)
  top <- max.col(x$prob, "first")
  expect_equal(
    metric_ece(x$truth, x$prob), metric_ece(as.integer(x$truth) == top, apply(x$prob, 1, max))
  )
  by_class <- sapply(1:3, function(k) metric_ece(as.integer(x$truth) == k, x$prob[, k]))
  expect_equal(metric_ece(x$truth, x$prob, classwise = TRUE), mean(by_class))
  expect_refusal(metric_brier(x$truth, x$prob / 2), "argument", "add up to 1")
})
