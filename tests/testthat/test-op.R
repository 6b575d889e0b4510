ops <- list(op_affine("a", 1, 2), op_logistic("b"), op_formula("c", quote(p * q), p = "a", q = "d"))

test_that("pruning keeps what the outputs need", {
  needed <- prune_ops(ops, "c")
  expect_identical(needed$ops, ops[c(1, 3)])
  expect_setequal(needed$inputs, c("a", "d"))
  expect_identical(prune_ops(list(op_logistic("b", "a")), "a")$inputs, "b")
})

test_that("prefixed operations give the same, and overwrite nothing", {
  prefixed <- prefixed_ops(ops, "new ", renamed = c(d = "e"))
  table <- bound_table(list(a = 5, b = 0, e = 3), 1, prefixed)
  expect_identical(columns_of(table, c("new c", "a")), list(`new c` = 6, a = 5))
  expect_identical(unused_prefix("model", c(".model 1", "x")), ".model_ ")
})
