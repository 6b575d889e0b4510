test_that("the dependence matrix finds what predicts each column", {
  data <- mixed_table()[c("amount", "age", "score", "total")]
  table <- profile_dependence(data)
  expect_near(tapply(table$dependence, table$column, max)[names(data)], c(0, 1, 1, 1), 0.01)
  expect_identical(table$predictor[table$column == "total" & table$importance > 0.5], "age")
  expect_draws(plot(table))
  expect_identical(fit_recipe(~., data, drop_dependent())$outputs, c("amount", "age", "score"))
})
