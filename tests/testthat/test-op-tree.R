test_that("macros equal the functions that they stand for", {
  data <- list(a = c(-7.5, 3, 8), b = c(2, -2, 3))
  for (formula in expression(a %% b, a %/% b, ceiling(a), log2(abs(a)), log1p(b^2), -(a))) {
    op <- op_formula("z", formula, a = "a", b = "b")
    expect_equal(run_column(data, list(op), "z"), eval(formula, data))
  }
})

test_that("columns are renamed all at once", {
  tree <- as_tree(quote(p - q), p = "a", q = "b")
  expect_identical(tree_columns(renamed_tree(tree, c("a", "b"), c("b", "a"))), c("b", "a"))
})

test_that("a tree with the wrong arguments, kinds or depth is not well formed", {
  kinds <- c(x = "number", g = "text")
  x <- tree_column("x")
  deep <- Reduce(function(tree, i) tree_call("abs", list(tree)), 1:200, x)
  expect_true(is_tree(tree_call("-", list(x, tree_column("g", "a"))), kinds))
  for (tree in list(tree_call("-", list(x)), tree_column("g"), tree_column("x", "a"), deep)) {
    expect_false(is_tree(tree, kinds))
  }
})
