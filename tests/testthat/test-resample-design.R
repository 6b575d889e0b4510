withr::local_seed(13)

data <- data.frame(
  shop = rep(1:30, 12), month = rep(1:12, each = 30), code = sample(letters, 360, TRUE),
  x = rnorm(360), y = rbinom(360, 1, 0.4)
)
task_of <- function(splits = NULL, ...) {
  resampled_task(y ~ ., data, splits, NULL, rlang::quo(NULL), NULL, 1, 1, model_linear, list(...))
}
inner_folds <- function(task) {
  fit <- fit_task(task, task$folds[[1]]$train, list(encode_target(code)), model_linear)
  fit$program$steps[[1]]$folds
}
parts_shops <- function(fold) any(data$shop[fold$test] %in% data$shop[fold$train])
is_forward <- function(fold) max(data$month[fold$train]) < min(data$month[fold$test])

test_that("group and time shape the default split, and a random split that has no group", {
  for (splits in list(NULL, split_folds(3), split_holdout())) {
    expect_false(any(vapply(task_of(splits, group = "shop")$folds, parts_shops, TRUE)))
  }
  expect_true(all(vapply(task_of(time = "month")$folds, is_forward, TRUE)))
  both <- task_of(group = "shop", time = "month")
  expect_true(all(vapply(both$folds, function(x) is_forward(x) && !parts_shops(x), TRUE)))
  expect_equal(sort(unname(unlist(lapply(both$folds, `[[`, "test")))), 91:360)
  expect_equal(both$predictors, c("code", "x"))
})

test_that("they reach the folds inside steps, also from the split", {
  for (task in list(task_of(group = "shop"), task_of(split_folds(group = shop)))) {
    expect_equal(inner_folds(task)$group, "shop")
  }
  forward <- task_of(split_forward(month))
  for (task in list(task_of(time = "month"), forward)) expect_equal(inner_folds(task)$time, "month")
  expect_true("month" %in% forward$predictors)
  expect_null(inner_folds(task_of(split_forward(month, window = 1)))$time)
  fit <- fit_model(y ~ ., data, encode_target(), group = shop, time = month)
  expect_equal(fit$recipe$design, list(group = "shop", time = "month"))
})

test_that("a split that contradicts them is refused", {
  expect_refusal(task_of(split_folds(), time = "month"), "folds", "later")
  expect_refusal(task_of(split_forward(shop), time = "month"), "folds", "later")
  expect_refusal(task_of(split_folds(month), group = "shop"), "folds", "both sides")
  expect_refusal(task_of(split_folds(group = code), group = "shop"), "folds", "both sides")
})

test_that("validation, curves and searches take both", {
  both <- list(group = "shop", time = "month")
  for (design in list(both[1], both[2], both)) {
    given <- c(list(y ~ x, data), design)
    expect_false(anyNA(do.call(cross_validate, given)$summary))
    expect_false(anyNA(do.call(curve_learning, c(given, sizes = 0.7))$test))
    expect_false(is.na(do.call(search_plan, c(given, options = list(list(l2 = 0:1))))$score))
  }
})

test_that("sampling weights stay so in each fold", {
  data$w <- ifelse(data$y == 1, 1, 20)
  for (weights in rlang::quos(sampling_weights(w), sampling_weights(!!data$w))) {
    task <- new_task(y ~ x, data, weights, NULL, "fit_model")
    expect_true(fit_task(task, 1:200, list(), model_linear)$recipe$design$is_sampling)
  }
})
