test_that("text gives back the same tree, with every digit and any name", {
  kinds <- c(a = "number", "b `\\ \u0440" = "number", "if" = "text")
  x <- withr::with_seed(1, rnorm(300) * 10^sample(-30:30, 300, TRUE))
  trees <- list(
    as_tree(
      quote((a - (b - 2))^(a^2) / (a * b) < 3 & !(a > 1 | b > 1)), a = "a", b = names(kinds)[2]
    ),
    category_test("%in%", "if", c(hostile_levels, NA)),
    tree_call("pmax", c(list(tree_column("a")), abs(x)))
  )
  for (tree in trees) expect_identical(resolve_tree(formula_draft(formula_text(tree)), kinds), tree)
})

test_that("a formula from a file runs no code", {
  expect_refusal(formula_draft("a %in% Sys.setenv(PREPLINE_RAN = 1)"), "expression")
  expect_identical(Sys.getenv("PREPLINE_RAN"), "")
  expect_refusal(formula_draft("a +"), "expression")
})
