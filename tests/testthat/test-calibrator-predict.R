test_that("a prediction is the printed line on the logit, and missing scores stay missing", {
  fit <- on_worked(fit_calibrator)
  line <- tidy(fit)$estimate
  score <- c(0.05, NA, 0.5, NaN, 0.97)
  expect_equal(predict(fit, score), plogis(line[[1]] + line[[2]] * qlogis(score)))
  expect_identical(predict(fit, c(NA, NA)), c(NA_real_, NA_real_))
  expect_identical(predict(fit, double()), double())
})

test_that("new scores must have the form that they had in training", {
  x <- random_scores(1, classes = 3)
  fit <- fit_calibrator(x$truth, x$prob, "temperature")
  expect_identical(predict(fit, unname(x$prob)), predict(fit, x$prob))
  expect_refusal(predict(fit, x$prob[, 1:2]), "argument", "3 columns")
  expect_refusal(predict(fit, cbind(x$prob[, 1:2], other = x$prob[, 3])), "absent", "`c`")
  expect_refusal(predict(on_worked(fit_calibrator), x$prob), "argument", "vector of scores")
})
