test_that("a recipe reads only the columns that its outputs need", {
  rec <- fit_recipe(mpg ~ wt + hp, mtcars, scale_columns(), drop_columns(hp))
  expect_equal(predict(rec, mtcars["wt"])$wt, c(scale(mtcars$wt)))
  expect_length(rec$program$ops, 1)
})

test_that("a recipe whose parts disagree is refused", {
  rec <- fit_recipe(am ~ wt, mtcars, scale_columns())
  changes <- list(outputs = "hp", steps = list(), weights = 1, outcome = rec$outcome["column"])
  for (field in names(changes)) {
    expect_refusal(checked_fit(replace(rec, field, changes[field])), "damaged", field)
  }
})
