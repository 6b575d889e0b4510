test_that("each method fills the gaps and nothing else", {
  x <- c(10, NA, 30, 1, 1, NaN)
  expect_identical(imputed(x), c(10, 5.5, 30, 1, 1, 5.5))
  expect_identical(imputed(x, method = "mean")[1:3], c(10, 10.5, 30))
  expect_identical(imputed(x, method = "mode")[1:3], c(10, 1, 30))
  expect_identical(imputed(x, value = -1)[1:3], c(10, -1, 30))
  expect_identical(imputed(c(1L, NA, 2L)), c(1, 1.5, 2))
})

test_that("categories keep their type, and ties go to the first level", {
  expect_identical(imputed(c("b", NA, "a")), c("b", "a", "a"))
  expect_identical(imputed(c(TRUE, NA, TRUE, FALSE)), c(TRUE, TRUE, TRUE, FALSE))
  expect_identical(imputed(ordered(c(2, NA, 2), 2:1)), ordered(c(2, 2, 2), 2:1))
  expect_identical(imputed(factor(c("b", NA)), value = "a"), factor(c("b", "a"), c("b", "a")))
  rec <- fit_recipe(~x, data.frame(x = factor("b")), impute_missing())
  expect_identical(predict(rec, data.frame(x = c("a", NA)))$x, factor(c("a", "b"), c("b", "a")))
})

test_that("a column with nothing observed is kept and named", {
  expect_warning(filled <- imputed(c(NA_real_, NA)), "`x`", class = "prepline_warning_empty")
  expect_identical(filled, c(0, 0))
})

test_that("CHAID fills with the level that missing resembles", {
  data <- from_counts(c("budget", "free", NA), c(440, 170, 30), c(240, 210, 38))
  expect_identical(step_table(data, impute_missing(method = "chaid"))$level, "free")
})

test_that("CHAID fills with the mode where the outcome tells nothing", {
  withr::local_seed(1)
  data <- noise_columns(800, 40, function(n) sample(c(NA, letters), n, TRUE, c(3, 9, rep(1, 25))))
  data$y <- rbinom(800, 1, 0.5)
  expect_gt(mean(step_table(data, impute_missing(method = "chaid"))$level == "a"), 0.85)
})
