test_that("formulas add and remove columns in order", {
  predictors <- function(formula) fit_recipe(formula, mtcars[1:4])$outputs
  expect_identical(predictors(mpg ~ .), c("cyl", "disp", "hp"))
  expect_identical(predictors(mpg ~ . - (cyl + hp)), "disp")
  expect_identical(predictors(mpg ~ hp + cyl), c("hp", "cyl"))
  expect_identical(predictors(~ . - hp + hp - mpg), c("cyl", "disp", "hp"))
  expect_refusal(predictors(mpg ~ log(hp)), "formula", "log")
  expect_refusal(predictors(mpg ~ mpg + hp), "formula", "mpg")
  expect_refusal(predictors(mpg ~ . - typo), "absent", "typo")
  expect_refusal(fit_recipe(mtcars, mpg ~ .), "argument", "before the data")
})
