data <- transform(portfolio(800), w = 1 + age %% 3)
data$job <- relevel(factor(data$job), names(which.max(tapply(data$w, data$job, sum))))

test_that("coefficients equal those of lm() and glm(), in the columns' own units", {
  linear <- fit_model(noise ~ age + debt + job, data, weights = w)
  expected <- coef(lm(noise ~ age + debt + job, data, weights = w))
  expect_setequal(names(coef(linear)), names(expected))
  expect_equal(coef(linear)[names(expected)], expected)

  logistic <- fit_model(y ~ age + debt + job, data, weights = w)
  expected <- coef(glm(y ~ age + debt + job, binomial, data, weights = w))
  terms <- tidy(logistic)
  expect_equal(terms$estimate, unname(expected[terms$term]), tolerance = 1e-6)
  spread <- sqrt(cov.wt(data["age"], data$w, method = "ML")$cov[[1]])
  expect_equal(terms$effect[terms$term == "age"], expected[["age"]] * spread, tolerance = 1e-6)
})

test_that("each of several classes has coefficients that give its log odds", {
  fit <- fit_model(job ~ age + debt, data)
  estimates <- coef(fit)
  expect_identical(rownames(estimates), levels(data$job))
  odds <- exp(cbind(1, data$age, data$debt) %*% t(estimates))
  expect_equal(predict(fit, data), odds / rowSums(odds))
})

test_that("it prints, and draws its effects or one of its steps", {
  fit <- fit_model(y ~ age + income + job, data, impute_missing())
  expect_output(print(fit), "<prepline model>.*impute_missing")
  expect_identical(tidy(fit, 1), tidy(fit$recipe, 1))
  expect_draws(plot(fit))
  expect_equal(sort(plot(fit)$data$value), sort(abs(tidy(fit)$effect)))
  expect_draws(plot(fit, 1, columns = income))
  expect_draws(plot(fit_model(job ~ age, data)))
  expect_refusal(plot(fit, columns = "debt"), "absent", "debt")
  expect_refusal(plot(fit_model(y ~ . - ., data)), "empty")
})
