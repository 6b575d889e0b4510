test_that("thresholds pool the worked example's levels", {
  counts <- c(11452, 1367, 1025, 481, 279, 217, 164, 101, 75, 53, 9)
  data <- data.frame(x = rep(c("a", NA, letters[3:11]), counts))
  pooled <- function(...) table(predict(fit_recipe(~x, data, merge_rare(...)), data)$x)[["Other"]]
  expect_identical(
    c(pooled(), pooled(threshold = 0.013), pooled(min_count = 75)), c(238L, 402L, 62L)
  )
})

test_that("unseen levels and rare gaps are pooled, and frequent gaps stay", {
  merged <- function(x) {
    rec <- fit_recipe(~x, data.frame(x = x), merge_rare(min_count = 2))
    as.character(apply_to(rec, data.frame(x = c("a", "z", NA, "Other")))$x)
  }
  expect_identical(merged(c("a", "a", NA)), c("a", "Other", "Other", "Other"))
  expect_identical(merged(c("a", "a", NA, NA)), c("a", "Other", NA, "Other"))
  expect_identical(merged(c("a", "a", "Other", "Other")), c("a", "Other_", "Other_", "Other"))
})

test_that("under sampling weights, min_count is an effective size and threshold a weighted share", {
  data <- data.frame(x = rep(c("heavy", "light"), c(3, 30)), w = rep(c(500.5, 1), c(3, 30)))
  merged <- function(...) tidy(fit_recipe(~x, data, merge_rare(...), weights = w), 1)$merged
  expect_identical(merged(min_count = 10), c(TRUE, FALSE))
  expect_identical(merged(threshold = 0.1), c(FALSE, TRUE))
  data <- undersampled()
  levels <- tidy(fit_recipe(y ~ shop, data, merge_rare(min_count = 20), weights = w), 1)
  expect_setequal(levels$level[levels$merged], names(which(table(data$shop) < 20)))
})
