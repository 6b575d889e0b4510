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
