test_that("the distance to the k-th nearest equals brute force", {
  donors <- cbind(a = c(0, 1, 5, 9), b = c(0, 4, 1, 2))
  rows <- data.frame(a = c(0.5, 7), b = c(1, -3))
  op <- new_op(
    "neighbour_distance", c("a", "b"), "d",
    kind = "number", donors = c(donors), weights = rep(1, 4), k = 2
  )
  expected <- apply(rows, 1, function(row) sort(sqrt(colSums((t(donors) - row)^2)))[[2]])
  expect_equal(run_column(as.list(rows), list(op), "d"), expected)

  kinds <- c(a = "number", b = "number")
  expect_identical(validate_ops(list(op), kinds, list()), c(kinds, d = "number"))
  expect_refusal(validate_ops(list(replace(op, "donors", 1)), kinds, list()), "damaged", "donors")
  expect_refusal(check_expressible(list(op), list(), sql_dialect("duckdb")), "dialect")
})
