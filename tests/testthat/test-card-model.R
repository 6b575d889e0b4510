data <- portfolio()

test_that("without the penalty and the sign rule the fit is glm()'s", {
  data$w <- rep(1:3, 2000)
  data$copy <- data$age
  plain <- fit_scorecard(y ~ ., data, weights = w, penalty = 0, signs = FALSE)
  model <- glm(y ~ ., binomial, woe_table(plain, data), data$w, control = list(epsilon = 1e-12))
  expect_equal(coef(plain), coef(model))
  expect_equal(predict(plain, data), unname(fitted(model)))
  report <- summary(plain)
  expect_equal(report$coefficients$std_error, unname(sqrt(diag(vcov(model)))), tolerance = 1e-5)
  expect_equal(report$coefficients$vif[-1], unname(diag(solve(cov2cor(vcov(model)[-1, -1])))),
    tolerance = 1e-5
  )
  expect_equal(report$statistics$aic, AIC(model))
  expect_equal(report$statistics$null_deviance, model$null.deviance)
  expect_equal(report$statistics$auc, metric_auc(data$y, -predict(plain, data, "points"), data$w))
  expect_match(report$excluded$reason[report$excluded$column == "copy"], "collinear")
})

test_that("the penalised, signed fit is the constrained optimum", {
  # A noisy copy of the sum of two columns, which the model wants to subtract.
  withr::local_seed(1)
  data <- data.frame(b = rnorm(3000), error = rnorm(3000))
  data <- transform(data, a = b + error, c = error + 0.4 * b, y = rbinom(3000, 1, plogis(b)))
  fit <- function(...) fit_scorecard(y ~ a + c, data, bin_woe(), ...)
  free <- fit(signs = FALSE, penalty = 5)
  x <- cbind(1, as.matrix(woe_table(free, data)[c("a", "c")]))
  loss <- function(beta) {
    -2 * sum(dbinom(data$y, 1, plogis(x %*% beta), log = TRUE)) + 5 * sum(beta[-1]^2)
  }
  optimum <- function(lower) {
    optim(c(0, 1, 1), loss, method = "L-BFGS-B", lower = lower, control = list(factr = 1))$par
  }
  expect_equal(unname(coef(free)), optimum(-Inf), tolerance = 1e-4)
  expect_lt(coef(free)[["c"]], 0)
  expect_equal(
    unname(coef(fit(penalty = 5, force = "c"))), optimum(c(-Inf, 0, 0)),
    tolerance = 1e-4
  )
  expect_identical(summary(fit())$excluded$reason, "against its weight of evidence")
})

test_that("a large table, started from a sample of its rows, still gives glm()'s fit", {
  data <- portfolio(410000)[c("age", "job", "y")]
  data <- data[order(data$job), ]
  plain <- fit_scorecard(y ~ ., data, bin_woe(), penalty = 0)
  counts <- stats::aggregate(list(n = rep(1, nrow(data))), woe_table(plain, data), sum)
  expect_equal(coef(plain), coef(glm(y ~ age + job, binomial, counts, n)), tolerance = 1e-7)
})

test_that("among many columns of noise, only the real and the forced ones stay", {
  withr::local_seed(5)
  data <- data.frame(matrix(rnorm(800 * 60), 800), real = rnorm(800), bowl = rnorm(800))
  data$y <- rbinom(800, 1, plogis(data$real / 2 + data$bowl^2 / 2 - 1.5))
  for (steps in list(list(), impute_missing())) {
    card <- fit_scorecard(y ~ ., data, steps, force = X1)
    expect_true(all(c("real", "bowl", "X1") %in% names(coef(card))))
    expect_lte(length(coef(card)), 5)
    expect_match(card$excluded$reason, "could be chance, among 62 columns", all = FALSE)
  }
})
