test_that("update() refits the same steps and keeps the event", {
  first <- transform(mixed_table(), y = factor(y), w = age)
  second <- transform(mixed_table(seed = 2), y = factor(y, 1:0), w = age)
  fit <- function(data, ...) {
    fit_recipe(y ~ . - twin, data, bins = bin_woe(where(is.numeric)), weights = w, ...)
  }
  expect_identical(update(fit(first), cbind(second, more = 1)), fit(second, event = "1"))
  expect_identical(update(fit_recipe(y ~ job + age, first), first)$outputs, c("job", "age"))
  by_vector <- fit_recipe(y ~ ., first, weights = rep(2, 600))
  expect_refusal(update(by_vector, second), "weights")
  expect_false(update(by_vector, second, weights = NULL)$weights)
})
