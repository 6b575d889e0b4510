test_that("dense and sparse results hold the table's numbers", {
  data <- mixed_table(50)
  rec <- fit_recipe(~ age + region, data, encode_dummy())
  expected <- model.matrix(~ age + region, data)[, -1]
  expect_equal(predict(rec, data, as = "matrix"), expected, ignore_attr = TRUE)
  expect_refusal(predict(fit_recipe(~job, data), data, as = "matrix"), "type", "job")
  skip_if_not_installed("Matrix")
  expect_equal(as.matrix(predict(rec, data, as = "sparse")), predict(rec, data, as = "matrix"))
})
