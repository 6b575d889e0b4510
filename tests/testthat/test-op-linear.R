data <- data.frame(a = c(1, -2, NA, 0), b = c(0.5, 3, 1, 0))

test_ops(
  "it equals a matrix product", list(op_linear(c("a", "b"), "sum", c(2, -3), 7)), data,
  c(as.matrix(data) %*% c(2, -3)) + 7,
  damaged = list(weights = 1, weights = c(1, Inf), intercept = NULL)
)

test_that("shares add up to one, even in a row of zeros", {
  share <- run_column(list(a = c(1, 0), b = c(3, 0)), normalising_ops(c("a", "b")), "b")
  expect_identical(share, c(0.75, 0.5))
})
