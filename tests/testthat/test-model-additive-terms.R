test_that("groups have like weights, and a heavy value is one of its own", {
  expect_identical(even_groups(rep(1, 12), 4), rep(1:4, each = 3))
  expect_identical(even_groups(c(900, rep(1, 12)), 5), c(1L, rep(2:5, each = 3)))
  expect_identical(even_groups(c(5, 1, 1), 3), 1:3)
})

test_that("a code and missing values have effects apart from the curve", {
  withr::local_seed(1)
  x <- sample(c(runif(2400, 0, 10), rep(5, 300), rep(NA, 300)))
  y <- ifelse(is.na(x), -4, ifelse(x == 5, 20, x)) + rnorm(3000, sd = 0.3)
  predictor <- model_additive(data.frame(x), y)
  expect_equal(predictor(data.frame(x = c(4.99, 5, NA))), c(4.99, 20, -4), tolerance = 0.01)
})
