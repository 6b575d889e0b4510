test_that("every curve draws one model or several", {
  models <- list(ours = worked$score, theirs = rev(worked$score))
  for (curve in list(curve_roc, curve_precision_recall, curve_cap, curve_ks, curve_lift)) {
    both <- curve(worked$truth, models)
    expect_equal(both[both$model == "ours", -1], on_worked(curve), ignore_attr = TRUE)
    expect_draws(plot(both))
    expect_draws(plot(on_worked(curve)))
  }
  expect_refusal(curve_roc(worked$truth, unname(models)), "argument", "name")
})
