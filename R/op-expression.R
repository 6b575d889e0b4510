#' @rdname operations
#' @param .formula A quoted expression, such as `quote(a / b)`. It may use the functions that
#'   [add_columns()] lists.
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
  new_op("expression", unique.default(c(first, tree_columns(tree))), output, "number", tree = tree)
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
