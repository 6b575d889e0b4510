test_that("a model sees text as a factor whose levels keep their numbers", {
  codes <- function(x, y) function(x) as.integer(x$g)
  trained <- train_model(codes, list(g = c("b", "a", "c")), 1:3)
  expect_identical(predict_trained(trained, data.frame(g = c("c", "new", "a"))), c(3, 4, 1))
})

test_that("columns of probabilities are matched to the classes by name", {
  given <- cbind(c = 0.75, a = 0.25)
  expect_identical(checked_predictions(given, 1, letters[1:3]), cbind(a = 0.25, b = 0, c = 0.75))
  expect_identical(checked_predictions(given, 1, c("a", "c")), 0.75)
  expect_refusal(checked_predictions(given, 1, c("a", "b")), "model", "wrong form")
  expect_refusal(checked_predictions(NA_real_, 1, NULL), "model", "NA")
})

test_that("64-bit, matrix and list columns reach a model whole, in every fold", {
  data <- with_odd_columns(portfolio(300))
  seen <- 0
  expect_whole <- function(x) {
    seen <<- seen + nrow(x)
    expect_identical(x$big, x$age * 1e9)
    expect_identical(x$grid, cbind(x$age, -x$age))
    expect_identical(x$parts, as.list(x$age))
    x$age / 100
  }
  model <- function(x, y) {
    expect_whole(x)
    expect_whole
  }
  cross_validate(y ~ age + big + grid + parts, data, model = model, splits = split_folds(3))
  expect_gte(seen, 900)
})
