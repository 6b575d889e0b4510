binary <- list(type = "binary")

test_that("the tests agree with base R's on large levels", {
  sums <- cbind(c(900, 880, 870, 845), c(100, 120, 130, 155))
  trend <- prop.trend.test(sums[, 2], rowSums(sums))$p.value
  expect_equal(prepline:::trend_p_value(sums, 1:4, list(type = "binary")), unname(trend))
  p <- prepline:::levels_p_value(sums, binary)
  expect_equal(p / chisq.test(sums)$p.value, 1, tolerance = 0.02)
})

test_that("the test of levels holds its level when they are tiny and events are rare", {
  withr::local_seed(1)
  p <- replicate(1000, {
    n <- 1 + rgeom(300, 0.3)
    events <- rbinom(300, n, 0.05)
    prepline:::levels_p_value(cbind(n - events, events), binary)
  })
  expect_lt(mean(p < 0.05), 0.07)
  expect_gt(mean(p < 0.05), 0.02)
})

test_that("hundreds of levels of noise make one bin, even when bins are free", {
  withr::local_seed(2)
  data <- data.frame(y = rbinom(1500, 1, 0.2), matrix(paste(sample(400, 15000, TRUE)), 1500))
  rec <- fit_recipe(y ~ ., data, bin_woe(objective = "iv"))
  expect_identical(tidy(rec, 1, detail = "columns")$bins, rep(1L, 10))
})
