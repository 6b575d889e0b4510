data <- data.frame(x = c(1, 2, NA), g = c("a", NA, "b"), flag = c(TRUE, FALSE, NA))

computed <- function(code, env = parent.frame()) {
  tree <- resolve_tree(draft_tree(code, env), column_kinds(as.list(data)))
  run_column(as.list(data), list(op_expression("z", tree)), "z")
}

test_that("an expression gives what eval() gives, and a column wins over a variable", {
  x <- 100
  limit <- 1.5
  codes <- expression(x > limit, g == "a", g != "a", g %in% c("b", NA), x %in% 2:3, flag + is.na(g))
  for (code in codes) expect_equal(computed(code), as.double(eval(code, data)))
})

test_that("what cannot be computed row by row is refused", {
  expect_refusal(computed(quote(x - mean(x))), "expression", "mean")
  expect_refusal(computed(quote(g + 1)), "expression", "not a number")
  expect_refusal(computed(quote(x + no_such_column)), "absent", "no_such_column")
})
