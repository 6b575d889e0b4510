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
