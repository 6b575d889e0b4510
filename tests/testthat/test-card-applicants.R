data <- portfolio(3000, seed = 4)
data$w <- rep(1:3, 1000)
data$y[data$age < 30] <- NA

test_that("the training table with its rejects shows no drift from itself", {
  for (method in c("joint", "woe")) {
    card <- fit_scorecard(y ~ age + debt + job, data, weights = w, method = method)
    for (card in list(card, update(card, data, refit = "intercept"))) {
      watch <- monitor(card, data)
      expect_equal(c(watch$columns$psi, watch$periods$psi), double(4))
      expect_equal(c(watch$columns$shift, watch$periods$shift), double(4))
      expect_equal(gains_table(card), gains_table(card, data))
    }
    expect_gt(monitor(card, data[!is.na(data$y), ])$columns$psi[[1]], 0.05)
  }
})

test_that("applicants are recorded only where some have no outcome, and are stored", {
  card <- fit_scorecard(y ~ age + debt, data)
  expect_null(update(card, data[!is.na(data$y), ], refit = "intercept")$applicants)
  path <- withr::local_tempfile(fileext = ".json")
  write_recipe(card, path)
  expect_identical(read_recipe(path), card)
  card$applicants$n <- 1
  expect_refusal(write_recipe(card, path), "damaged", "applicants")
})

test_that("a database records the same applicants", {
  skip_if_not_installed("dbplyr")
  columns <- data[c("y", "age", "debt")]
  lazy <- as_lazy(columns, "duckdb")
  fit <- function(data) fit_scorecard(y ~ ., data, method = "woe")
  expect_equal(gains_table(fit(lazy)), gains_table(fit(columns)))
})
