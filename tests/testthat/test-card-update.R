data <- portfolio()

test_that("update() can keep the bins, or all but the intercept", {
  later <- portfolio(seed = 3)
  later <- later[later$y == 1 | later$noise > 0, ]
  plain <- fit_scorecard(y ~ ., data, penalty = 0)
  woe <- woe_table(plain, later)
  refitted <- update(plain, later, refit = "coefficients")
  expect_identical(tidy(refitted)[c("bin", "woe")], tidy(plain)[c("bin", "woe")])
  expect_equal(coef(refitted), coef(glm(y ~ ., binomial, woe)), tolerance = 1e-6)
  shifted <- update(plain, later, refit = "intercept")
  expect_identical(tidy(shifted)$points[-1], tidy(plain)$points[-1])
  expect_equal(mean(predict(shifted, later)), mean(later$y))
  expect_equal(monitor(shifted, later)$periods$psi, 0)
  expect_refusal(update(plain, transform(later, age = "old"), refit = "intercept"), "type", "age")
})
