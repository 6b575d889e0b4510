withr::local_envvar(TZ = "UTC")
skip_if_not_installed("recipes")

data <- withr::with_seed(3, data.frame(x = runif(60), t = 1:60, noise = rnorm(60, 0, 0.1)))
data <- with(data, data.frame(x, t, y = exp(1 + x + t / 50 + noise)))
base <- recipes::recipe(y ~ ., data)
logged <- transform_power(y, method = "log")

test_that("a workflow's predictions and intervals come back in the outcome's units", {
  skip_if_not_installed("workflows")
  new <- data[1:5, c("x", "t")]
  expected <- unname(exp(predict(lm(log(y) ~ ., data), new, interval = "prediction")))
  plans <- list(
    step_prepline(step_prepline(base, plan = logged), plan = scale_columns(y, x)),
    step_prepline(base, recipes::all_outcomes(), plan = logged, skip = TRUE)
  )
  for (recipe in plans) {
    fit <- generics::fit(workflows::workflow(recipe, parsnip::linear_reg()), data)
    predicted <- cbind(predict(fit, new), predict(fit, new, type = "pred_int"))
    expect_equal(unname(as.matrix(restore_predictions(predicted, fit))), expected)
  }
})

test_that("a trend is put back from the rows as they reached the step", {
  plan <- add_trend(y, time = t, remove = "subtract")
  recipe <- step_prepline(recipes::step_mutate(base, t = t + 100), plan = plan)
  prepared <- recipes::prep(recipe)
  predicted <- data.frame(.pred = recipes::bake(prepared, NULL)$y)
  expect_false(isTRUE(all.equal(predicted$.pred, data$y)))
  expect_equal(restore_predictions(predicted, prepared, data[c("x", "t")])$.pred, data$y)
  expect_refusal(restore_predictions(predicted, prepared), "argument", "newdata")
})

test_that("what cannot be restored is refused", {
  recipe <- step_prepline(base, plan = logged)
  predicted <- data.frame(.pred = 1)
  expect_refusal(restore_predictions(predicted, recipe), "argument", "prepared")
  expect_refusal(restore_predictions(data, recipes::prep(recipe)), "argument", "pred")
  mixed <- recipes::prep(recipes::step_normalize(recipe, recipes::all_numeric()))
  expect_refusal(restore_predictions(predicted, mixed), "inverse", "step_normalize")
})
