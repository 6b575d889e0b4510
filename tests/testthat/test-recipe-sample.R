test_that("a later table's outcome is read by label, and its weights from the fit's column", {
  data <- data.frame(x = 1:4, y = factor(c("no", "yes", "no", "yes")), w = 4:1)
  rec <- fit_recipe(y ~ x, data, weights = w)
  later <- data.frame(y = addNA(factor(c("yes", NA, "no"), c("yes", "no"))), w = c(2, 3, 4))
  expect_identical(sample_classes(rec, later), c(1L, NA, 0L))
  expect_identical(sample_weights(rec, later), later$w)
  expect_identical(sample_weights(rec, later["y"]), c(1, 1, 1))
  expect_refusal(sample_classes(rec, data.frame(y = "maybe")), "outcome", "other than")
})

test_that("a 64-bit outcome may be missing", {
  skip_if_not_installed("bit64")
  later <- data.frame(am = bit64::as.integer64(c(1, NA, 0)))
  expect_identical(sample_classes(fit_recipe(am ~ wt, mtcars), later), c(1L, NA, 0L))
})

test_that("a card is monitored alike on 64-bit numbers, and among lists and matrices", {
  data <- with_odd_columns(portfolio(1500))
  plain <- transform(data[c("opened", "job", "y")], big = data$age * 1e9)
  watch <- function(data) monitor(fit_scorecard(y ~ big + job, data), data, opened)
  expect_equal(watch(data), watch(plain))
})
