test_that("points are monotone unless a turn clearly pays, in at most ten bins of 2%", {
  withr::local_seed(1)
  data <- data.frame(matrix(rnorm(8000 * 6), 8000))
  data$y <- rbinom(8000, 1, plogis(with(data, X1^2 / 2 + X2 - X3 / 3 + X4 / 6 + (X5 > 1) - 2)))
  bins <- subset(tidy(fit_scorecard(y ~ ., data)), lower < upper)
  turns <- tapply(bins$adjusted_woe, bins$column, function(x) sum(diff(sign(diff(x))) != 0))
  expect_equal(c(turns), c(X1 = 1, X2 = 0, X3 = 0, X4 = 0, X5 = 0))
  expect_lte(max(table(bins$column)), 10)
  expect_gte(min(bins$share), 0.02)
  asked <- bin_woe(max_bins = 4, shape = list(X1 = "increasing"))
  bins <- subset(tidy(fit_scorecard(y ~ ., data, asked, method = "joint")), lower < upper)
  expect_lte(max(table(bins$column)), 4)
  expect_false(is.unsorted(bins$adjusted_woe[bins$column == "X1"]))
})

test_that("a rare flag that matters gets its bin", {
  withr::local_seed(1)
  data <- data.frame(fraud = rbinom(8000, 1, 0.008), x = rnorm(8000))
  data$y <- rbinom(8000, 1, plogis(3 * data$fraud + data$x - 2))
  expect_gt(predict(fit_scorecard(y ~ ., data), data.frame(fraud = 1, x = 0)), 0.55)
})

test_that("a column that separates the classes is cut where it does", {
  x <- withr::with_seed(2, rnorm(2000))
  card <- fit_scorecard(y ~ ., data.frame(x, y = +(x > 0)), bin_woe(), method = "joint")
  expect_gt(metric_auc(x > 0, predict(card, data.frame(x))), 0.99)
})

test_that("values out of shape are found on both sides of a turn", {
  expect_identical(out_of_shape(c(1, 0, 3, 2, 2.5), "peak"), c(TRUE, FALSE, FALSE, TRUE))
  expect_identical(out_of_shape(c(1, 0, 3), "decreasing"), c(FALSE, TRUE))
  expect_identical(out_of_shape(c(1, 0, 3), "free"), c(FALSE, FALSE))
})
