tested <- function(data, splits, ...) {
  cross_validate(y ~ x, data, splits = splits, metrics = "accuracy", ...)$predictions
}

rows <- data.frame(x = sin(1:200), y = rep(c(0, 0, 0, 1), 50), client = rep(1:40, each = 5))

test_that("folds are stratified, repeatable and leave the random stream alone", {
  withr::local_seed(1)
  stream <- .Random.seed
  result <- tested(rows, split_folds(repeats = 2))
  expect_identical(result$row, rep(1:200, each = 2))
  expect_identical(c(table(result$fold, result$truth)), rep(c(30L, 10L), each = 10))
  expect_identical(tested(rows, split_folds(repeats = 2)), result)
  expect_false(identical(tested(rows, split_folds(repeats = 2, seed = 2)), result))
  expect_identical(.Random.seed, stream)
  expect_identical(
    tested(transform(rows, k = client %% 3), split_folds(k))$fold, paste(rows$client %% 3 + 1)
  )
})

test_that("hold-outs have their shares, and groups stay together", {
  parts <- split_data(rows, split_holdout(0.25, test = 0.2, strata = y))
  expect_identical(sapply(parts, nrow), c(train = 120L, validation = 40L, test = 40L))
  expect_equal(unname(sapply(parts, function(part) mean(part$y))), rep(0.25, 3))
  for (fold in split_data(rows, split_folds(group = client))) {
    expect_length(intersect(fold$train$client, fold$test$client), 0)
    expect_identical(nrow(fold$test), 40L)
  }
  expect_refusal(split_data(rows, split_folds(41, group = client)), "argument", "folds")
  expect_refusal(split_data(rows, split_folds(group = typo)), "absent", "typo")
  expect_output(print(split_folds(group = client)), "group = client")
})

test_that("forward splits train only on the past", {
  series <- data.frame(t = rep(176:1, 2))
  folds <- split_data(series, split_forward(t, horizon = 6))
  expect_equal(unname(sapply(folds, function(fold) nrow(fold$train))), 2 * c(158, 164, 170))
  parts <- split_data(series, split_forward(t, 1, horizon = 6, gap = 2, window = 10, test = 4))
  expect_equal(c(sapply(parts, range)), c(155, 164, 167, 172, 173, 176))
  expect_refusal(split_data(series, split_forward(t, horizon = 60)), "folds", "no rows")
})

test_that("rsample's splits are taken, for the same table only", {
  skip_if_not_installed("rsample")
  folds <- withr::with_seed(1, rsample::vfold_cv(rows, 4))
  result <- tested(rows, folds)
  expect_identical(result$row[result$fold == "2"], rsample::complement(folds$splits[[2]]))
  expect_refusal(tested(rows[200:1, ], folds), "folds", "another order")
})
