test_that("each fold equals a refit by hand", {
  data <- transform(mixed_table(), fold = 1:600 %% 3, w = age %% 3)
  plan <- list(impute_missing(), encode_target(job, region, grade, owner))
  result <- cross_validate(y ~ . - total, data, plan, splits = split_folds(fold), weights = w)
  train <- data[data$fold != 1, ]
  test <- data[data$fold == 1 & data$w > 0, ]
  rec <- fit_recipe(y ~ . - total - fold, train, plan, weights = w)
  model <- glm(y ~ ., binomial, predict(rec, train, training = TRUE), train$w)
  risk <- unname(predict(model, predict(rec, test), type = "response"))
  expect_equal(result$predictions$predicted[result$predictions$fold == "2"], risk, tolerance = 1e-5)
  expect_equal(result$folds$auc[[2]], metric_auc(test$y, risk, test$w))
  expect_equal(tidy(result)$mean, unname(colMeans(result$folds[4:6])))
  expect_output(print(result), "3 folds.*event 1.*auc")
})

test_that("noise with a thousand levels has an AUC near a half", {
  withr::local_seed(1)
  data <- data.frame(x = paste0("L", sample(1000, 10000, TRUE)), y = rbinom(10000, 1, 0.3))
  for (step in list(encode_target(), encode_target(smoothing = 0), bin_woe())) {
    expect_near(expect_silent(cross_validate(y ~ x, data, step))$summary$mean[[1]], 0.5, 0.02)
  }
})

test_that("a transformed outcome is judged in its own units, and gaps in it are left out", {
  result <- cross_validate(Ozone ~ Temp + Wind, airquality, transform_power(Ozone, method = "log"))
  expect_identical(result$predictions$row, which(!is.na(airquality$Ozone)))
  expect_near(result$summary$mean[[1]], 21, 3)
  for (result in list(
    result, cross_validate(Species ~ ., unique(iris)), cross_validate(am ~ wt, mtcars)
  )) {
    expect_draws(plot(result))
    expect_draws(plot(result, "predictions"))
  }
})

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

test_that("a learning curve ends at the cross-validated score", {
  curve <- curve_learning(mag ~ ., quakes, sizes = c(0.02, 1))
  expect_identical(curve$n, rep(c(16L, 800L), each = 5))
  expect_identical(curve$test[6:10], cross_validate(mag ~ ., quakes)$folds$rmse)
  expect_gt(
    mean(curve$test[1:5] - curve$train[1:5]), 3 * mean(curve$test[6:10] - curve$train[6:10])
  )
  for (type in c("score", "time", "cost")) expect_draws(plot(curve, type))
})

test_that("every search finds the best options, and tests only the winner", {
  data <- portfolio(3000)[-1]
  plan <- function(bins) bin_numeric(age, debt, bins = bins)
  options <- list(bins = c(2, 5), l1 = c(1, 0.05, 0))
  splits <- split_folds(3, test = 0.2)
  search <- function(...) search_plan(y ~ ., data, plan, splits = splits, metric = "brier", ...)
  grid <- search(options)
  expect_identical(grid$best, list(bins = 5, l1 = 0))
  direct <- cross_validate(y ~ ., data, plan(5), splits = splits, metrics = "brier")$summary
  expect_identical(c(tidy(grid)$mean[[1]], unname(grid$test)), c(direct$mean, direct$test))
  halving <- search(options, "halving")
  expect_identical(halving$best, grid$best)
  expect_equal(halving$trials$size, rep(c(1, 1 / 3), c(2, 6)))
  random <- search(list(bins = 2:5, l2 = function(n) 10^runif(n, -3, 1)), "random", n = 4)
  expect_identical(length(unique(random$trials$l2)), 4L)
  expect_output(print(grid), "Best: bins = 5, l1 = 0")
  expect_draws(plot(random))
  expect_refusal(search(list(bin = 2)), "argument", "bin")
  expect_refusal(search(list(bins = 1:200, l1 = 1:200)), "limit")
  own <- function(truth, predicted) mean(predicted)
  expect_refusal(search_plan(y ~ ., data, plan, options, metric = own), "argument", "maximize")
})

test_that("sure predictions are probabilities of the event, whichever it is", {
  sure <- function(x, y) function(x) as.double(x$am2 == levels(y)[[2]])
  result <- cross_validate(
    am ~ am2 + wt, transform(mtcars, am2 = am), model = sure, event = 0, metrics = "mcc"
  )
  expect_equal(result$summary$mean, 1)
})

test_that("a fitted model is the one that a fold judged", {
  data <- transform(mtcars, gear = paste(gear), fold = rep(1:2, 16))
  steps <- list(transform_power(mpg, method = "log"), encode_target(gear))
  judged <- cross_validate(mpg ~ wt + gear, data, steps, splits = split_folds(2))$predictions
  held <- judged$row[judged$fold == judged$fold[[1]]]
  model <- fit_model(mpg ~ wt + gear, data[-held, ], steps)
  expect_equal(predict(model, data[held, c("wt", "gear")]), judged$predicted[held])
  expect_output(print(model), "<prepline model> fitted on 16 rows")
  expect_refusal(fit_model(~wt, data), "outcome", "fit_model")
})

test_that("a fitted model follows the event, the weights and the classes", {
  weights <- rep(1:2, 16)
  model <- fit_model(am ~ wt, mtcars, event = 0, weights = weights)
  reference <- glm(am == 0 ~ wt, binomial, mtcars, weights)
  expect_equal(predict(model, mtcars), unname(fitted(reference)), tolerance = 1e-6)
  expect_length(predict(model, mtcars[0, ]), 0)
  classes <- predict(fit_model(Species ~ Sepal.Width, iris), iris[1:2, ])
  expect_identical(colnames(classes), levels(iris$Species))
})

test_that("a search hands its winner to fit_model()", {
  weights <- rep(1:2, 16)
  search <- search_plan(mpg ~ ., mtcars, options = list(l2 = c(0, 0.5)), weights = weights)
  model <- fit_model(mpg ~ ., mtcars, search$steps, model = search$model, weights = weights)
  by_hand <- model_linear(mtcars[-1], mtcars$mpg, weights, l2 = search$best$l2)
  expect_equal(predict(model, mtcars), by_hand(mtcars))
})
