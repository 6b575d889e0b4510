test_that("a model's own importances and SHAP values choose columns", {
  kept <- function(...) fit_recipe(mag ~ ., quakes, drop_unimportant(...))$outputs
  expect_identical(
    kept(importance = cbind(depth = c(-3, 3), lat = 0.1, long = -2, BIAS = 9)), c("long", "depth")
  )
  expect_identical(
    kept(importance = data.frame(Feature = c("lat", "depth"), Gain = 1:2), top = 1), "depth"
  )
  expect_refusal(kept(importance = c(f0 = 1)), "argument", "named by")
  rec <- fit_recipe(
    mag ~ ., quakes,
    drop_unimportant(model = function(x, y) model_linear(x, y), metric = "r_squared")
  )
  expect_identical(which.max(tidy(rec, 1)$importance), 4L)
  expect_refusal(update(rec, quakes), "model", "did not keep")
})
