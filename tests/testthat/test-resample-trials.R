test_that("a random model gives the same in parallel", {
  skip_on_os("windows")
  model <- function(x, y) function(x) runif(nrow(x))
  run <- function(...) cross_validate(y ~ score, mixed_table(), bin_woe(), model = model, ...)
  expect_identical(run(workers = 2), run())
  expect_identical(run(workers = function(x, f) rev(lapply(rev(x), f))), run())
  expect_false(identical(run(seed = 2), run()))
})

test_that("a model's faults come back with their fold", {
  run <- function(model, ...) cross_validate(am ~ wt, mtcars, model = model, ...)
  expect_refusal(run(function(x, y) stop("out of {memory}")), "fold", "Fold 1.*out of [{]memory")
  expect_refusal(
    run(function(x, y) lm(y ~ 1, x)) |> suppressWarnings(), "fold", "must return a function"
  )
  expect_refusal(run(function(x, y) function(x) 0.5), "fold", "wrong form")
  expect_refusal(run(function(x, y) identity, weights = gear), "argument", "weights")
  expect_refusal(run(model_linear, metrics = "rmse"), "argument", "auc")
  wary <- function(x, y) {
    warning("careful")
    model_linear(x, y)
  }
  expect_identical(capture_warnings(run(wary)), "careful")
  expect_warning(result <- run(model_linear, splits = split_folds(16)), "lacks a class")
  expect_identical(result$summary$folds, c(13, 16, 16))
})
