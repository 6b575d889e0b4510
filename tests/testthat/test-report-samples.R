test_that("a recipe is judged through a model, with out-of-fold codes for its training rows", {
  parts <- split_data(mixed_table())
  rec <- fit_recipe(y ~ . - total, parts$train, encode_target(job), bin_woe(score, amount, owner))
  prepared <- predict(rec, parts$train, training = TRUE)
  gini <- metric_gini(prepared$y, fitted(glm(y ~ ., binomial, prepared)))
  parts$test$age <- parts$test$age + 30
  sections <- report_sections(rec, parts)
  expect_equal(first_table(sections$Performance)$gini[[1]], gini, tolerance = 1e-4)
  psi <- sections$Stability[[3]]
  expect_identical(c(psi$column[[1]], psi$drift[[1]]), c("age", "test"))
})
