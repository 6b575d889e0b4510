# A thousand rows, as in a tuning loop, and one row, as in a service.

delayedAssign("data", loans(1000))
delayedAssign("ours", fit_recipe(y ~ ., data, plain_plan()))
delayedAssign("theirs", recipes::prep(plain_recipe(data), data, retain = FALSE))
delayedAssign("row", data[1, ])
compare(
  "tiny", "fit and apply impute, merge, scale", fit_and_apply(data, plain_plan()), copy_floor(data),
  peer(
    "recipes", function() recipes::bake(recipes::prep(plain_recipe(data), data), NULL), same_cells
  ),
  peer("by hand in collapse", plain_by_hand(data), same_cells, target = 1)
)
compare(
  "tiny", "that recipe on one row", predicting(ours, row), copy_floor(row),
  peer("recipes::bake()", function() recipes::bake(theirs, row), same_cells, target = 100)
)

delayedAssign("classed", transform(data, y = factor(y)))
delayedAssign("folds", rsample::vfold_cv(classed, 5))
compare(
  "tiny", "cross_validate() of that recipe", function() {
    cross_validate(y ~ ., classed, plain_plan(), splits = folds, metrics = "auc")
  }, copy_floor(data),
  peer("tune::fit_resamples()", function() {
    flow <- workflows::workflow(plain_recipe(classed), parsnip::logistic_reg())
    tune::fit_resamples(flow, folds, metrics = yardstick::metric_set(yardstick::roc_auc))
  }, function(ours, theirs) is_close(ours$summary$mean, tune::collect_metrics(theirs)$mean, 0.02),
  target = 20)
)
