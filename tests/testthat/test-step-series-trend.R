test_that("the trend follows the worked example, and is put back", {
  rec <- fit_recipe(
    y ~ ., air[1:108, ], add_trend(time = month, remove = "divide"), scale_columns(y)
  )
  expect_near(tidy(rec, 1)[c("intercept", "slope")], c(97.534998, 2.492769))
  result <- predict(rec, air)
  expect_near(result$y_trend[c(2, 109, 113)], c(100.02777, 366.75407, 376.72514), 1e-5)
  expect_equal(restore_outcome(rec, result$y, air[1]), air$y)
  expect_refusal(restore_outcome(rec, result$y), "argument", "newdata")
  plain <- predict(fit_recipe(y ~ ., air[1:108, ], add_trend(time = month, remove = "divide")), air)
  expect_near(plain$y[1:5], c(1.14831, 1.17967, 1.28755, 1.22842, 1.12552), 1e-5)
  data <- random_panel(1)
  lines <- step_table(data, add_trend(time = t, by = shop), y ~ x)
  expect_equal(lines$slope, unname(coef(lm(y ~ 0 + shop + shop:t, data))[4:6]))
  expect_refusal(
    fit_recipe(~., data, add_trend(x, time = t, remove = "divide")), "argument", "positive"
  )
})
