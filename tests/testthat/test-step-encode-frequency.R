test_that("frequency codes match the worked examples", {
  expect_equal(coded(encode_frequency()), c(4, 3, 2, 1) / 9)
  expect_equal(coded(encode_frequency(threshold = 0.3, unseen = 1)), c(4 / 9, 3 / 9, -1, 1))
  ratios <- coded(encode_frequency(method = "count", jitter = 0.01))[1:3] / 4:2
  expect_true(all(abs(ratios - 1) < 0.01, ratios != 1))
  joint <- fit_recipe(y ~ ., t9, encode_frequency(method = "count", combine = TRUE))
  expect_identical(predict(joint, t9)$x_age, c(2, 2, 2, 2, 2, 2, 1, 2, 2))
})
