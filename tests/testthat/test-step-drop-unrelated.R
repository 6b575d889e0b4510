test_that("variance and single-column AUC follow the worked example", {
  data <- data.frame(
    y = 0:1, fold = rep(1:2, each = 4), x1 = c(1, 3, 2, 4, 5, 7, 8, 6), x2 = 5,
    x3 = c(1, 2, 1, 2, 2, 1, 2, 1), x5 = c(1, 5, 3, 2, 2, 6, 4, 7)
  )
  variance <- step_table(data, drop_low_variance(), y ~ . - fold)
  expect_identical(
    variance[c("dropped", "variance")],
    data.frame(dropped = 1:4 == 2, variance = c(5.25, 0, 0.25, 3.9375))
  )
  auc <- step_table(data, drop_unrelated(min_score = 0.5, folds = fold))
  expect_identical(
    auc[c("dropped", "score")], data.frame(dropped = 1:4 < 4, score = c(0.5, 0.5, 0, 0.875))
  )
})
