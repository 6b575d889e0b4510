# Wide, many-level and tiny tables.

delayedAssign("data", {
  parts <- lapply(1:17, function(seed) loans(20000, seed))
  data.frame(parts[[1]]["y"], lapply(parts, `[`, -1))[1:501]
})
compare(
  "wide", "fit bin_woe(), 20,000 by 500", function() fit_recipe(y ~ ., data, bin_woe()),
  read_floor(data), obwoe_peer(data, 5)
)

for (shape in c("wide", "levels")) {
  delayedAssign("data", if (shape == "wide") wide_table(2000, 20000) else levels_table(1e6))
  compare(
    shape, "fit drop_nzv()", function() fit_recipe(y ~ ., data, drop_nzv()), read_floor(data),
    peer("counting with collapse", nzv_by_hand(data), same_counts)
  )
  compare(
    shape, "fit and apply impute, merge, scale", fit_and_apply(data, plain_plan()),
    copy_floor(data),
    peer("by hand in collapse", plain_by_hand(data), same_cells)
  )
}

delayedAssign("data", loans(1000))
delayedAssign("ours", fit_recipe(y ~ ., data, plain_plan()))
delayedAssign("theirs", recipes::prep(plain_recipe(data), data, retain = FALSE))
delayedAssign("row", data[1, ])
compare(
  "tiny", "fit and apply impute, merge, scale", fit_and_apply(data, plain_plan()), copy_floor(data),
  peer(
    "recipes", function() recipes::bake(recipes::prep(plain_recipe(data), data), NULL), same_cells
  ),
  peer("by hand in collapse", plain_by_hand(data), same_cells)
)
compare(
  "tiny", "that recipe on one row", function() predict(ours, row), copy_floor(row),
  peer("recipes::bake()", function() recipes::bake(theirs, row), same_cells, target = 50)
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
