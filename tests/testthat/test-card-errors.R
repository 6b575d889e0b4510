data <- undersampled(800)

test_that("under sampling weights the fit is weighted, and its errors are the sandwich", {
  card <- fit_scorecard(y ~ x + z, data, bin_woe(), weights = w, penalty = 0)
  w <- as.double(data$w)
  model <- glm(y ~ x + z, quasibinomial, woe_table(card, data), w, control = list(epsilon = 1e-12))
  x <- model.matrix(model)
  p <- fitted(model)
  bread <- solve(crossprod(x, x * w * p * (1 - p)))
  sandwich <- bread %*% crossprod(x * w * (data$y - p)) %*% bread
  table <- summary(card)$coefficients
  expect_equal(coef(card), coef(model), tolerance = 1e-6)
  expect_equal(table$std_error, unname(sqrt(diag(sandwich))), tolerance = 1e-5)
  expect_named(table, c("term", "estimate", "std_error", "vif"))
  shifted <- summary(update(card, data, refit = "intercept"))$coefficients
  expect_equal(shifted$std_error[[1]], sqrt(sum((w * (data$y - p))^2)) / sum(w * p * (1 - p)),
    tolerance = 1e-5
  )
})

test_that("the size of sampling weights changes nothing, and the penalty is not inflated", {
  fit <- function(...) fit_scorecard(y ~ ., data, stepwise = "bic", ...)
  card <- fit(weights = w)
  expect_equal(summary(fit(weights = w * 1000))[-1], summary(card)[-1])
  expect_true(all(c("x", "z") %in% names(coef(card))))
  slope <- function(...) coef(fit_scorecard(y ~ z, data, bin_woe(cuts = 0), ...))[["z"]]
  expect_equal(slope(weights = w, penalty = 30), slope(penalty = 30), tolerance = 0.05)
})

test_that("a database gives the same errors", {
  skip_if_not_installed("duckdb")
  skip_if_not_installed("dbplyr")
  con <- withr::local_db_connection(DBI::dbConnect(duckdb::duckdb()))
  data$w <- as.double(data$w)
  data$y[1:5] <- NA
  errors <- function(data) {
    card <- fit_scorecard(y ~ x + z, data, bin_woe(cuts = 0:1), weights = sampling_weights(w))
    summary(card)$coefficients
  }
  lazy <- dplyr::copy_to(con, data)
  expect_equal(errors(lazy), errors(data), tolerance = 1e-6)
  expect_refusal(fit_scorecard(y ~ x, lazy, calibrate = "platt"), "dialect", "data frame")
})
