test_that("each grade gets a one-sided binomial test", {
  truth <- c(0, 0, 0, 1, 0, 0, 1, 1, 0, 1, 1, 1)
  grades <- test_grades(truth, rep(0.1, 12), rep(LETTERS[1:4], each = 3))
  expect_equal(grades$p_value, c(1, .271, .028, .001))
  expect_identical(grades$rejected, c(FALSE, FALSE, TRUE, TRUE))
  p_value <- function(...) test_grades(1:0, c(0.1, 0.1), weights = c(15, 85), ...)$p_value
  expect_near(c(p_value(), p_value(alternative = "two.sided")), c(.072573, .096284))
  expect_identical(on_worked(test_grades, I(c(0.4, 0.8)))$n, c(5, 10, 5))
  expect_refusal(on_worked(test_grades, c(0.4, 0.8)), "argument", "cuts in I")
})
