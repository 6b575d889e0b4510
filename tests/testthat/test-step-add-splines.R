test_that("splines span what ns() does, beyond the training range too", {
  rec <- fit_recipe(mpg ~ hp, mtcars, add_splines(df = 4))
  new <- data.frame(hp = c(0, 100, 200, 900))
  expected <- predict(lm(mpg ~ splines::ns(hp, 4), mtcars), new)
  expect_equal(predict(lm(mpg ~ ., predict(rec, mtcars)), predict(rec, new)), expected)
})
