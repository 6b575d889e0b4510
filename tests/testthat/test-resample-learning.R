test_that("a learning curve ends at the cross-validated score", {
  curve <- curve_learning(mag ~ ., quakes, sizes = c(0.02, 1))
  expect_identical(curve$n, rep(c(16L, 800L), each = 5))
  expect_identical(curve$test[6:10], cross_validate(mag ~ ., quakes)$folds$rmse)
  expect_gt(
    mean(curve$test[1:5] - curve$train[1:5]), 3 * mean(curve$test[6:10] - curve$train[6:10])
  )
  for (type in c("score", "time", "cost")) expect_draws(plot(curve, type))
})
