# A row expression in SQL. Where R gives NaN, or a database would raise an error, the result is
# NULL. `nodes` has each column's alias. A database without infinity stops the query at such a
# result, unless it `is_bounded`: used only where the largest number does as well.
# A NaN passes through sums and products, so arithmetic that `is_operand` of one leaves the test for
# it to that. A database copies out what each test reads, which doubles its work at every depth.
tree_sql <- function(tree, nodes, dialect, is_bounded = FALSE, is_operand = FALSE) {
  if (is.null(tree[["call"]])) {
    return(leaf_sql(tree, nodes, dialect))
  }
  if (isTRUE(tree[["is_plain"]])) {
    return(plain_tree_sql(tree, nodes, dialect))
  }
  number <- function(x) sql_number(x, dialect)
  if (tree$call %in% c("!", "&", "|", "ifelse", names(sql_comparisons))) {
    return(choice_sql(tree, nodes, dialect))
  }
  args <- unlist(Map(
    tree_sql, tree$args, list(nodes), list(dialect), bounded_args(tree, is_bounded),
    tree$call %in% c("+", "-", "*")
  ))
  known <- if (is_operand) "%s" else dialect$known %||% dialect$number
  a <- args[[1]]
  b <- args[[min(2, length(args))]]
  infinity <- if (is_bounded || dialect$has_infinity) {
    number(Inf)
  } else {
    refusal_sql("A result is infinite, which this database cannot hold", "''", dialect)
  }
  switch(tree$call,
    abs = sprintf("ABS(%s)", a),
    sign = case_when(paste(a, c("> 0", "< 0", "= 0")), number(c(1, -1, 0)), number(NA)),
    sqrt = case_when(paste(a, ">= 0"), sprintf("SQRT(%s)", a), number(NA)),
    log = case_when(
      paste(a, c("> 0", "= 0")), c(sprintf(dialect$log, a), paste0("-", infinity)), number(NA)
    ),
    exp = case_when(
      paste(a, c("> 709.78", "< -708")), c(infinity, number(0)), sprintf("EXP(%s)", a)
    ),
    floor = sprintf(dialect$floor, a),
    sin = ,
    cos = ,
    asin = case_when(
      sprintf("ABS(%s) <= %s", a, if (tree$call == "asin") "1" else "1e300"),
      sprintf("%s(%s)", toupper(tree$call), a), number(NA)
    ),
    is.na = case_when(paste(a, "IS NULL"), number(1), number(0)),
    `+` = ,
    `-` = ,
    `*` = ,
    `/` = sprintf(known, arithmetic_sql(tree, args, infinity, dialect)),
    `^` = power_sql(a, b, tree$args[[2]][["value"]] %||% NA, infinity, dialect),
    pmin = ,
    pmax = case_when(
      balanced_sql(paste(args, "IS NULL"), "OR"), number(NA), extreme_sql(args, tree$call, dialect)
    ),
    coalesce = sprintf("COALESCE(%s)", toString(args))
  )
}

# An ifelse(), or a condition as 1 or 0.
choice_sql <- function(tree, nodes, dialect) {
  is_ifelse <- tree$call == "ifelse"
  test <- condition_sql(if (is_ifelse) tree$args[[1]] else tree, nodes, dialect)
  results <- if (is_ifelse) {
    vapply(tree$args[2:3], tree_sql, "", nodes, dialect)
  } else {
    sql_number(1:0, dialect)
  }
  case_when(c(test, paste("NOT", test)), results, sql_number(NA, dialect))
}

# A tree as a condition, in brackets. SQL's NULL follows the logic of R's NA. To make each part a
# number first would write it twice at every depth.
condition_sql <- function(tree, nodes, dialect) {
  call <- tree[["call"]] %||% ""
  parts <- function(to_sql, ...) vapply(tree$args, to_sql, "", nodes, dialect, ...)
  if (call %in% names(sql_comparisons)) {
    sides <- parts(tree_sql, is_bounded = TRUE)
    return(sprintf("(%s %s %s)", sides[[1]], sql_comparisons[[call]], sides[[2]]))
  }
  switch(call,
    `!` = sprintf("(NOT %s)", parts(condition_sql)),
    `&` = balanced_sql(parts(condition_sql), "AND"),
    `|` = balanced_sql(parts(condition_sql), "OR"),
    is.na = sprintf("(%s IS NULL)", parts(tree_sql, is_bounded = TRUE)),
    sprintf("(%s <> 0)", tree_sql(tree, nodes, dialect))
  )
}

leaf_sql <- function(tree, nodes, dialect) {
  number <- function(x) sql_number(x, dialect)
  if (is.null(tree[["column"]])) {
    return(paste0("(", number(tree$value), ")"))
  }
  x <- nodes[[tree$column]]
  if (is.null(tree[["levels"]])) {
    return(x)
  }
  among <- if (length(tree$levels) > 0) {
    sprintf("%s IN (%s)", x, toString(sql_text(tree$levels, dialect)))
  }
  conditions <- c(paste(x, "IS NULL"), among)
  case_when(conditions, number(c(NA, 1))[seq_along(conditions)], number(0))
}

is_constant_tree <- function(trees) vapply(trees, function(tree) !is.null(tree[["value"]]), TRUE)

# For each argument of a call, whether the largest number can stand for infinity in it.
bounded_args <- function(tree, is_bounded) {
  varies <- !is_constant_tree(tree$args)
  if (tree$call %in% c("sign", "is.na")) {
    return(TRUE)
  }
  keeps_size <- tree$call %in% c("+", "-", "/", "abs") && sum(varies) == 1
  (is_bounded && keeps_size) | (tree$call == "/" & seq_along(varies) == 2)
}

arithmetic_sql <- function(tree, args, infinity, dialect) {
  sql <- balanced_sql(args, tree$call)
  a <- args[[1]]
  b <- args[[2]]
  # Of ordinary data, only exponentials and powers come near the ends of a double's range.
  is_extreme <- function(tree) {
    isTRUE(tree[["call"]] %in% c("exp", "^")) || any(vapply(tree[["args"]], is_extreme, TRUE))
  }
  is_product <- tree$call %in% c("*", "/") && identical(is_constant_tree(tree$args), logical(2))
  if (dialect$checks_range && is_product && is_extreme(tree)) {
    size <- sprintf(
      "LN(NULLIF(ABS(%s), 0)) %s LN(NULLIF(ABS(%s), 0))", a, if (tree$call == "*") "+" else "-", b
    )
    sql <- within_range(sql, size, sprintf("SIGN(%s) * SIGN(%s) * %s", a, b, infinity), dialect)
  }
  if (tree$call != "/" || isTRUE(tree$args[[2]][["value"]] != 0)) {
    return(sql)
  }
  by_zero <- if (dialect$has_infinity) {
    paste(a, "*", infinity)
  } else {
    case_when(paste(a, "<> 0"), sprintf("SIGN(%s) * %s", a, infinity), "NULL")
  }
  case_when(paste(b, "= 0"), by_zero, sql)
}

# `size` is the logarithm of the result's absolute value. PostgreSQL's NaN is above every number.
within_range <- function(sql, size, overflow, dialect) {
  size <- sprintf(dialect$known %||% dialect$number, size)
  case_when(paste(size, c("> 709.78", "< -744")), c(overflow, sql_number(0, dialect)), sql)
}

# `exponent` is the value of `b`, if that is a constant, and otherwise NA.
power_sql <- function(a, b, exponent, infinity, dialect) {
  number <- function(x) sql_number(x, dialect)
  sql <- sprintf("POWER(%s, %s)", a, b)
  if (dialect$checks_power && !isTRUE(abs(exponent) <= 0.95)) {
    overflow <- if (isTRUE(exponent %% 2 == 0)) {
      infinity
    } else {
      sprintf("POWER(SIGN(%s), %s) * %s", a, b, infinity)
    }
    sql <- if (isTRUE(exponent > 0)) {
      ends <- paste(c(">", "<"), number(exp(c(709.78, -708) / exponent)))
      case_when(sprintf("ABS(%s) %s", a, ends), c(overflow, number(0)), sql)
    } else {
      size <- paste(b, "*", sprintf(dialect$log, sprintf("NULLIF(ABS(%s), 0)", a)))
      within_range(sql, size, overflow, dialect)
    }
  }
  # In R, NA^0 and 1^NA are 1.
  conditions <- c("%1$s < 0 AND %2$s <> FLOOR(%2$s)", "%s = 0 AND %s < 0", "%s = 1 OR %s = 0")
  is_needed <- !c(exponent == floor(exponent), exponent >= 0, exponent != 0) %in% TRUE
  results <- c(number(NA), infinity, number(1))
  case_when(sprintf(conditions, a, b)[is_needed], results[is_needed], sql)
}
