test_that("the calibration tests follow the worked example", {
  result <- on_worked(test_calibration, bins = 4)
  expect_near(result$estimate, c(-1.117341, 1.930222, -1.926297, .647773, NA, NA))
  expect_near(result$std_error[1:3], c(.510105, .864435, .987136), 1e-4)
  expect_near(result[5:6, c("statistic", "p_value")], c(5.517301, .369932, .238213, .711433))
  expect_near(on_worked(test_calibration, bins = 4, in_sample = TRUE)$p_value[[5]], .063377)
  logit <- qlogis(worked$score)
  fits <- list(glm(worked$truth ~ 0 + offset(logit), binomial), glm(worked$truth ~ logit, binomial))
  expect_equal(result$statistic[[3]], deviance(fits[[1]]) - deviance(fits[[2]]))
  expect_identical(test_calibration(c(0, 1, 0), rep(0.5, 3))$p_value[c(2, 3, 6)], rep(NA_real_, 3))
})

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

test_that("weights act as repeated rows", {
  x <- random_scores(2)
  for (f in list(test_calibration, decompose_score, test_grades, metric_ece)) {
    expect_equal(
      f(x$truth, x$prob, weights = x$weights), f(rep(x$truth, x$weights), rep(x$prob, x$weights))
    )
  }
})

test_that("the CORP band holds a calibrated model, and not a distorted one", {
  withr::local_seed(1)
  prob <- runif(3000)
  truth <- rbinom(3000, 1, prob)
  stream <- .Random.seed
  inside <- function(prob) {
    curve <- curve_calibration(truth, prob, method = "corp")
    band <- attr(curve, "band")
    fitted <- curve$observed[findInterval(band$predicted, curve$lower)]
    mean(fitted >= band$low & fitted <= band$high)
  }
  expect_gt(inside(prob), 0.85)
  expect_lt(inside(prob^2), 0.2)
  expect_identical(.Random.seed, stream)
  expect_equal(on_worked(curve_calibration, method = "corp")$observed, c(0, 1 / 6, 2 / 3, 1))
  for (method in c("corp", "width")) {
    expect_draws(plot(curve_calibration(truth, list(a = prob, b = prob^2), method = method)))
  }
})
