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

test_that("weights act as repeated rows", {
  x <- random_scores(2)
  for (f in list(test_calibration, decompose_score, test_grades, metric_ece)) {
    expect_equal(
      f(x$truth, x$prob, weights = x$weights), f(rep(x$truth, x$weights), rep(x$prob, x$weights))
    )
  }
})

test_that("a sample with no event is tested by Poisson's distribution", {
  result <- test_calibration(logical(1000), rep(c(0.002, 0.006), 500))
  expect_identical(result$estimate[[4]], 0)
  expect_near(result$p_value[3:4], c(1, 2) * dpois(0, 4), 1e-3)
  expect_near(result$conf_high[[4]], 3.84 / 4, 0.01)
  expect_equal(
    test_calibration(rep(1, 1000), rep(c(0.998, 0.994), 500))$p_value[3:4], result$p_value[3:4]
  )
})

test_that("sampling weights and groups give sandwich errors", {
  withr::local_seed(2)
  prob <- plogis(rnorm(20000, -3))
  truth <- rbinom(20000, 1, prob)
  kept <- truth == 1 | runif(20000) < 0.1
  y <- truth[kept]
  p <- prob[kept]
  w <- ifelse(y == 1, 1, 10)
  result <- test_calibration(y, p, sampling_weights(w))
  fit <- glm(y ~ qlogis(p), quasibinomial, weights = w)
  bread <- summary(fit)$cov.unscaled
  sandwich <- bread %*% crossprod(model.matrix(fit) * w * (y - fitted(fit))) %*% bread
  expect_equal(result$std_error[3:2], unname(sqrt(diag(sandwich))), tolerance = 0.08)
  expect_equal(test_calibration(y, p, sampling_weights(w * 1000)), result)
  at <- rep(1:2000, 3)
  copied <- test_calibration(truth[at], prob[at], group = at)
  expect_equal(
    copied$std_error, test_calibration(truth[1:2000], prob[1:2000])$std_error, tolerance = 0.02
  )
})
