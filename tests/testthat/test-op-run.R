test_that("an operation reads what those before it wrote, in every block of rows", {
  x <- as.double(1:20000)
  ops <- list(op_affine("x", 1, 1, "before"), op_affine("x", 0, 2), op_affine("x", 1, 1, "after"))
  table <- bound_table(list(x = x, kept = -x), 20000, ops)
  result <- columns_of(table, c("after", "kept", "before"))
  expect_identical(result, list(after = x / 2 - 1, kept = -x, before = x - 1))
})

test_that("results that R computes and those of the kernels come in the order asked for", {
  ops <- list(op_clock("day", "seconds", NULL), op_affine("seconds", 0, 3600, "hours"))
  table <- with_whole_columns(bound_table(list(day = .Date(1:2)), 2, ops))
  expect_equal(run_columns(table, c("hours", "seconds"))$columns, list(1:2 * 24, 1:2 * 86400))
})
