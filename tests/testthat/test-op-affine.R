x <- c(-3, 0, 2.5, Inf, NA)

test_ops(
  "it centres and scales", list(op_affine("x", 1, 4)), data.frame(x), (x - 1) / 4,
  damaged = list(scale = 0, center = NA_real_, center = 1:2, kind = "text")
)

test_that("its inverse undoes it", {
  op <- op_affine("x", 1, 4)
  expect_equal(run_column(list(x = x), list(op, ask_op(op, "inverse")), "x"), x)
})
