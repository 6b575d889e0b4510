test_that("each grade gets a one-sided binomial test", {
  truth <- c(0, 0, 0, 1, 0, 0, 1, 1, 0, 1, 1, 1)
  grades <- test_grades(truth, rep(0.1, 12), rep(LETTERS[1:4], each = 3))
  expect_equal(grades$p_value, c(1, .271, .028, .001))
  expect_equal(grades$p_adjusted, c(1, .542, .084, .004))
  expect_identical(grades$rejected, c(FALSE, FALSE, FALSE, TRUE))
  alone <- test_grades(truth, rep(0.1, 12), rep(LETTERS[1:4], each = 3), adjust = "none")
  expect_identical(alone$rejected, c(FALSE, FALSE, TRUE, TRUE))
  p_value <- function(...) test_grades(1:0, c(0.1, 0.1), weights = c(15, 85), ...)$p_value
  expect_near(c(p_value(), p_value(alternative = "two.sided")), c(.072573, .096284))
  expect_identical(on_worked(test_grades, I(c(0.4, 0.8)))$n, c(5, 10, 5))
  expect_refusal(on_worked(test_grades, c(0.4, 0.8)), "argument", "cuts in I")
})

test_that("an undersampled grade gets the exact test of its own counts", {
  truth <- rep(c(1, 0, 0), c(12, 30, 25))
  grade <- rep(c("a", "b"), c(42, 25))
  weights <- sampling_weights(ifelse(truth == 1, 1, 20))
  result <- test_grades(truth, rep(0.01, 67), grade, weights, alternative = "two.sided")
  in_sample <- 0.01 / (0.01 + 0.99 / 20)
  expect_equal(
    result$p_value, c(binom.test(12, 42, in_sample)$p.value, binom.test(0, 25, in_sample)$p.value)
  )
})

test_that("copies of a client count once", {
  x <- random_scores(3)
  at <- rep(1:300, 5)
  expect_equal(
    test_grades(x$truth[at], x$prob[at], I(0.5), group = at)$p_value,
    test_grades(x$truth, x$prob, I(0.5))$p_value
  )
})
