test_that("steps are addressed by position, function or name", {
  rec <- fit_recipe(mpg ~ ., mtcars, scale_columns(hp), mass = scale_columns(wt), drop_nzv())
  expect_identical(tidy(rec, "mass"), tidy(rec, 2))
  expect_identical(tidy(rec, "drop_nzv"), tidy(rec, 3))
  expect_refusal(tidy(rec, "scale_columns"), "step", "1 and 2")
  expect_refusal(tidy(rec, 4), "step")
})
