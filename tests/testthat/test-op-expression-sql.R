extremes <- expand.grid(a = c(-800, -700, -3, 0, 2, 700, 800, NA), b = c(-601, 0, 3, 700))
extremes$id <- seq_len(nrow(extremes))

formula_sql <- function(formulas, dialect) {
  names <- paste0("z", seq_along(formulas))
  ops <- unname(Map(op_formula, names, formulas, a = "a", b = "b"))
  kinds <- c(a = "number", b = "number")
  query <- new_query(upload_typed(extremes, dialect), sql_dialect(dialect), kinds)
  program_sql(new_program(kinds, ops, rlang::set_names(names)), query, "id", NULL)
}

for_each_dialect("a result beyond a double's range does not stop the query", function(dialect) {
  formulas <- expression(
    1 / (1 + exp(a)), a^b > 1, a^201 < 0, log(a) < 0, a / b > 1, exp(-abs(a))^2
  )
  if (dialect != "mysql") {
    formulas <- c(formulas, expression(exp(a) * exp(b), exp(a) / exp(b), a^b, exp(a)^2))
    # A NaN that arises deep in a sum is missing by the time that anything tests it.
    formulas <- c(formulas, expression(2 * (a / b - a / b) + 1 > 0, is.na(a / b * 0 - b)))
  }
  expected <- lapply(formulas, function(formula) suppressWarnings(eval(formula, extremes)))
  names(expected) <- paste0("z", seq_along(formulas))
  expect_same_rows(
    run_sql(formula_sql(formulas, dialect), dialect), cbind(extremes["id"], expected)
  )
})

test_that("MySQL stops at an infinite result", {
  for (formula in expression(a / b, log(a), exp(a))) {
    expect_error(run_sql(formula_sql(list(formula), "mysql"), "mysql"), "infinite")
  }
})

for_each_dialect("conditions follow R's logic of missing values", function(dialect) {
  formulas <- expression(
    a > 0 & b > 0, a > 0 | b > 0, !(a > 0 & b != 3), !a, a & b, a | !b, (a > 0) + (b <= 0),
    (a < 0) == (b < 0), is.na(a) | a > 1, !is.na(a > 0 & b > 0),
    ifelse(a > 0 | (b == 0 & !(a < -3)), a, b), ifelse(a, 1, ifelse(is.na(a), 2, b >= 3))
  )
  expected <- lapply(formulas, function(formula) as.double(eval(formula, extremes)))
  names(expected) <- paste0("z", seq_along(formulas))
  expect_same_rows(
    run_sql(formula_sql(formulas, dialect), dialect), cbind(extremes["id"], expected)
  )
})

test_that("nested conditions are not written again at every depth", {
  formula <- quote(a > 0)
  for (k in 1:10) formula <- bquote(a > .(k) | (b < .(k) & .(formula)))
  sql <- tree_sql(as_tree(formula, a = "a", b = "b"), c(a = "a", b = "b"), sql_dialect("duckdb"))
  expect_lt(nchar(sql), 6 * nchar(deparse1(formula)))
})
