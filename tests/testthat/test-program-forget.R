data <- noise_table()
rec <- shop_recipe(data)

test_that("the record costs a few bytes a row, and the copy for production none", {
  size <- function(fit) length(serialize(fit, NULL))
  larger <- shop_recipe(noise_table(12000))
  expect_lt((size(larger) - size(rec)) / 10800, 13)
  expect_equal(size(forget_training(larger)) / size(forget_training(rec)), 1, tolerance = 0.05)
})

test_that("the copy for production gives every row the full fit", {
  path <- withr::local_tempfile(fileext = ".json")
  for (fit in list(rec, fit_model(y ~ ., data, encode_target()))) {
    copy <- forget_training(fit)
    expect_silent(write_recipe(copy, path))
    expect_identical(predict(read_recipe(path), data), predict(fit, data, training = FALSE))
    expect_refusal(predict(copy, data, training = TRUE), "training", "forget_training")
  }
})
