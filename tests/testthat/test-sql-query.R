test_that("names that a database would change are refused", {
  dummies <- function(x) fit_recipe(~x, data.frame(x), encode_dummy(method = "one_hot"))
  twins <- fit_recipe(~., data.frame(age = 1:2, Age = 3:4), scale_columns())
  expect_refusal(as_sql(twins, "t", "duckdb"), "names", "Age")
  expect_refusal(as_sql(dummies(strrep("\u044f", 40)), "t", "postgres"), "names", "63")
  expect_refusal(as_sql(dummies("${x}"), "t", "spark"), "names", "substitute")
  expect_refusal(as_sql(dummies("a"), "t"), "argument", "duckdb")
})

test_that("a long chain of expressions does not nest, and unused ones are left out", {
  query <- new_query(upload(data.frame(x = 1), "sqlite"), sql_dialect("sqlite"), c(x = "number"))
  add_node(query, "no_such_function()")
  add_ops(query, rep(list(op_affine("x", -1, 1)), 60))
  sql <- select_named(query, c(x = column_nodes(query, "x")))
  expect_identical(run_sql(sql, "sqlite")$x, 61)
})
