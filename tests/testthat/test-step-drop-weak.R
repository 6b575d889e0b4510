test_that("the figures equal those of binning each fold by hand", {
  data <- transform(portfolio(3000), fold = rep(1:3, 1000))
  columns <- c("age", "job")
  table <- step_table(data, drop_weak(folds = fold), y ~ age + job)
  by_hand <- vapply(1:3, function(k) {
    test <- predict(
      fit_recipe(y ~ age + job, data[data$fold != k, ], bin_woe()), data[data$fold == k, ]
    )
    c(
      vapply(test[columns], function(woe) mean(woe[test$y == 1]) - mean(woe[test$y == 0]), 0),
      vapply(test[columns], function(woe) 2 * metric_auc(test$y, woe) - 1, 0)
    )
  }, double(4))
  expect_equal(c(table$iv_cv, table$gini), unname(rowMeans(by_hand)))
  expect_equal(table$iv, tidy(fit_recipe(y ~ age + job, data, bin_woe()), 1, detail = "columns")$iv)
})

test_that("a leak is flagged, an identifier dropped, and derived columns refused", {
  data <- transform(portfolio(), late = y * 30 + noise * 20, id = paste(1:6000))
  rec <- fit_recipe(y ~ late + id + job, data, drop_weak())
  expect_identical(tidy(rec, 1)$strength, c("suspicious", "none", "weak"))
  expect_identical(tidy(rec, 1)$likely_leak, c(TRUE, FALSE, FALSE))
  expect_match(tidy(rec)$summary, "leak: late")
  expect_refusal(fit_recipe(y ~ job, data, bin_woe(), drop_weak()), "leak", "before")
})

test_that("after undersampling, a category's IV is the sample's own", {
  data <- transform(undersampled(), fold = rep(1:5, each = 2))
  step <- drop_weak(binning = bin_woe(min_share = 0), folds = fold)
  iv <- function(...) tidy(fit_recipe(y ~ shop, data, step, ...), 1)[c("iv", "iv_cv")]
  expect_equal(iv(weights = w), iv())
})
