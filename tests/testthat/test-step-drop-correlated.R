test_that("the column correlated with both others goes, in every order", {
  target <- matrix(c(1, 0.8, 0.4, 0.8, 1, 0.8, 0.4, 0.8, 1), 3)
  data <- stats::setNames(as.data.frame(poly(1:50, 3) %*% chol(target)), c("A", "B", "C"))
  for (order in list(1:3, c(1, 3, 2), c(2, 1, 3), c(2, 3, 1), c(3, 1, 2), 3:1)) {
    expect_identical(dropped_by(data[order], drop_correlated(cutoff = 0.7)), "B")
  }
  expect_named(predict(fit_recipe(~., data, drop_correlated()), data), c("A", "B", "C"))
})
