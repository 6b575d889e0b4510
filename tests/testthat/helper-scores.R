# Twenty scored rows that the worked examples use.
worked <- list(
  score = c(92, 90, 88, 85, 82, 79, 75, 73, 72, 70, 60, 59, 58, 53, 52, 40, 33, 32, 24, 18) / 100,
  truth = c(1, 1, 1, 0, 1, 1, 0, 1, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0),
  weights = c(1, 0, 1, 1, 1, 1, 1, 5, 1, 10, 10, 1, 1, 1, 1, 5, 1, 1, 1, 10)
)

on_worked <- function(f, ...) f(worked$truth, worked$score, ...)

# For figures that are printed to a fixed number of decimals.
expect_near <- function(actual, expected, within = 1e-6) {
  actual <- as.vector(unlist(actual))
  expect_identical(is.na(actual), is.na(expected))
  expect_lte(max(abs(actual - expected), 0, na.rm = TRUE), within)
}

# Random rows with tied probabilities, whole weights and the given number of classes.
random_scores <- function(seed, n = 300, classes = 2) {
  withr::local_seed(seed)
  prob <- prop.table(matrix(sample(6, n * classes, TRUE)^2, n), 1)
  colnames(prob) <- letters[seq_len(classes)]
  truth <- factor(apply(prob, 1, function(p) sample(colnames(prob), 1, prob = p)))
  list(truth = truth, prob = if (classes == 2) prob[, 2] else prob, weights = sample(0:3, n, TRUE))
}
