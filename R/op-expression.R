#' @rdname operations
#' @param .formula A quoted call, in the functions that [add_columns()] lists.
#' @export
op_formula <- function(.output, .formula, ...) {
  check_code_depth(.formula)
  known <- c(names(tree_functions), names(tree_macros), "pi", ...names())
  unknown <- all.names(.formula)[!all.names(.formula) %in% known]
  if (length(unknown) > 0) {
    stop_prepline("expression", c(
      "The formula cannot hold {.code {unknown}}.",
      i = "Give each name a column or a number. {.help prepline::add_columns} lists the functions."
    ))
  }
  op_expression(.output, as_tree(.formula, ...))
}

# Computes a tree; see R/op-tree.R. The result takes the place of its `first` column, or stands
# after it.
op_expression <- function(output, tree, first = NULL) {
  new_op("expression", union(first, tree_columns(tree)), output, "number", tree = tree)
}

# An `inverse` is the tree that undoes it. `norm` marks a row's norm, which a sparse matrix computes
# from its stored values.
define_op("expression",
  takes = function(sorts, op) length(sorts) > 0,
  fields = list(
    tree = function(x, op, context) is_tree(x, context$kinds),
    inverse = function(x, op, context) is.null(x) || is_tree(x, context$kinds),
    norm = optional(one_of("l1", "l2", "max"))
  ),
  sql = function(op, x, dialect, ...) tree_sql(op$tree, rlang::set_names(x, op$input), dialect),
  is_costly = TRUE,
  inverse = function(op) if (!is.null(op$inverse)) op_expression(op$output, op$inverse),
  rename = function(op, from, to) {
    op$inverse <- NULL
    replace(op, "tree", list(renamed_tree(op$tree, from, to)))
  }
)

# A row expression in SQL. Where R gives NaN, or a database would raise an error, the result is
# NULL. `nodes` has each column's alias.
tree_sql <- function(tree, nodes, dialect) {
  number <- function(x) sql_number(x, dialect)
  if (!is.null(tree[["column"]])) {
    x <- nodes[[tree$column]]
    if (is.null(tree[["levels"]])) {
      return(x)
    }
    among <- if (length(tree$levels) > 0) {
      sprintf("%s IN (%s)", x, toString(sql_text(tree$levels, dialect)))
    }
    conditions <- c(paste(x, "IS NULL"), among)
    return(case_when(conditions, number(c(NA, 1))[seq_along(conditions)], number(0)))
  }
  if (is.null(tree[["call"]])) {
    return(paste0("(", number(tree$value), ")"))
  }
  args <- vapply(tree$args, tree_sql, "", nodes, dialect)
  a <- args[[1]]
  b <- args[[min(2, length(args))]]
  truth <- function(yes, no) case_when(c(yes, no), number(1:0), number(NA))
  compare <- function(sign) truth(paste(a, sign, b), paste("NOT", a, sign, b))
  each <- function(test, joint) balanced_sql(paste(args, test), joint)
  known <- function(sql) sprintf(dialect$number, sql)
  switch(tree$call,
    abs = sprintf("ABS(%s)", a),
    sign = case_when(paste(a, c("> 0", "< 0", "= 0")), number(c(1, -1, 0)), number(NA)),
    sqrt = case_when(paste(a, ">= 0"), sprintf("SQRT(%s)", a), number(NA)),
    log = case_when(
      paste(a, c("> 0", "= 0")), c(sprintf(dialect$log, a), number(-Inf)), number(NA)
    ),
    exp = case_when(paste(a, c("> 709.78", "< -708")), number(c(Inf, 0)), sprintf("EXP(%s)", a)),
    floor = sprintf(dialect$floor, a),
    sin = ,
    cos = ,
    asin = case_when(
      sprintf("ABS(%s) <= %s", a, if (tree$call == "asin") "1" else "1e300"),
      sprintf("%s(%s)", toupper(tree$call), a), number(NA)
    ),
    is.na = case_when(paste(a, "IS NULL"), number(1), number(0)),
    `!` = truth(paste(a, "= 0"), paste(a, "<> 0")),
    `&` = truth(each("<> 0", "AND"), each("= 0", "OR")),
    `|` = truth(each("<> 0", "OR"), each("= 0", "AND")),
    `+` = ,
    `-` = ,
    `*` = known(balanced_sql(args, tree$call)),
    `/` = known(if (isTRUE(tree$args[[2]][["value"]] != 0)) {
      sprintf("(%s / %s)", a, b)
    } else {
      case_when(paste(b, "= 0"), paste(a, "*", number(Inf)), paste(a, "/", b))
    }),
    `^` = case_when(
      c(sprintf("%s < 0 AND %s <> FLOOR(%s)", a, b, b), sprintf("%s = 0 AND %s < 0", a, b)),
      number(c(NA, Inf)), sprintf("POWER(%s, %s)", a, b)
    ),
    pmin = ,
    pmax = case_when(each("IS NULL", "OR"), number(NA), extreme_sql(args, tree$call, dialect)),
    coalesce = sprintf("COALESCE(%s)", toString(args)),
    ifelse = case_when(paste(a, c("<> 0", "= 0")), args[2:3], number(NA)),
    `==` = compare("="),
    `!=` = compare("<>"),
    compare(tree$call)
  )
}
