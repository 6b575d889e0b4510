test_that("later steps learn from what earlier ones give", {
  data <- mixed_table()
  plan <- list(impute_missing(), list(merge_rare(), encode_dummy(region)), scale_columns())
  stepwise <- Reduce(function(data, step) {
    predict(fit_recipe(y ~ ., data, step), data)
  }, list(impute_missing(), merge_rare(), scale_columns(), encode_dummy(region)), data)
  expect_equal(predict(fit_recipe(y ~ ., data, plan), data), stepwise)
  expect_identical(names(stepwise)[5:8], c("job", "region_north", "region_east", "grade"))
})
