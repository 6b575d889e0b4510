test_that("wide tables fit and refit", {
  wide <- withr::with_seed(1, as.data.frame(matrix(rnorm(5 * 6000), 5)))
  rec <- fit_recipe(V1 ~ ., wide, scale_columns())
  expect_equal(predict(update(rec, wide), wide)$V6000, c(scale(wide$V6000)))
})

test_that("weight and fold columns never belong to the dot", {
  data <- transform(mixed_table()[c("job", "y")], w = 2, part = 1:3)
  part <- 99
  recipes <- list(
    fit_recipe(y ~ ., data, encode_target(folds = part), weights = w),
    fit_recipe(y ~ ., data, encode_target(folds = "part"), weights = "w"),
    fit_recipe(y ~ . - part, data, weights = data[["w"]] / mean(w)),
    fit_recipe(y ~ ., data, encode_target(group = part, folds = 3), weights = data$w)
  )
  for (rec in recipes) expect_named(apply_to(rec, data), c("job", "y"))
})

test_that("bad weights and tables are refused", {
  data <- data.frame(x = 1:3, y = c(0, 1, 1))
  for (weights in list(c(1, NA, 1), c(1, -1, 1), c(0, 0, 0), c(1, Inf, 1))) {
    expect_refusal(fit_recipe(y ~ x, data, weights = weights), "weights")
  }
  expect_refusal(fit_recipe(y ~ x, data, weights = 1:2), "argument", "3 rows")
  expect_refusal(fit_recipe(y ~ x, data[0, ]), "empty")
  expect_refusal(fit_recipe(y ~ ., cbind(data, data["x"])), "names", "`x`")
  expect_refusal(fit_recipe(y ~ ., as.list(data)), "argument", "data frame")
  garbled <- data.frame(x = rawToChar(as.raw(c(0xcc, 0xe8, 0xf0))))
  Encoding(garbled$x) <- "UTF-8"
  expect_refusal(fit_recipe(~x, garbled, merge_rare()), "encoding", "`x`")
})

test_that("printing and common mistakes read well", {
  data <- mixed_table()
  expect_snapshot(fit_recipe(y ~ ., data, drop_nzv(), merge_chaid(job), bins = bin_woe(score)))
  expect_snapshot(error = TRUE, {
    fit_recipe(y ~ ., data, bin_woe)
    fit_recipe(y ~ ., data, drop_nzv(), weight = 1:600)
    fit_recipe(y ~ ., data, drop_nzv(freqcut = 3))
    fit_recipe(y ~ ., data, bin_woe(max_bins = 0))
    fit_recipe(y ~ ., data, encode_dummy(age))
    fit_recipe(~., data, bin_woe())
    fit_recipe(y ~ ., data, merge_chaid(job), encode_target(job))
  })
})
