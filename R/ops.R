# The primitive operations that every fitted step is made of. Each is plain data that turns named
# input columns into one output column of a known kind; src/ops.cpp gives each its kernel.

new_op <- function(type, input, output, kind, ...) {
  fields <- list(type = type, input = input, output = output, kind = kind, ...)
  without_nulls(fields)
}

# Values are numbers or, with `levels`, positions in them. `missing_is_new` says that training had
# no missing value, and `strict` that whatever training did not have is an error.
new_table_op <- function(type, input, output, values, ..., levels = NULL, ordered = FALSE,
                         missing_is_new = FALSE, strict = FALSE) {
  kind <- if (is.null(levels)) "number" else if (ordered) "ordered" else "factor"
  values <- if (is.null(levels)) as.double(values) else as.integer(values)
  new_op(
    type, input, output, kind, ...,
    values = values, levels = levels, missing_is_new = missing_is_new, strict = strict
  )
}

# A value for each key, then for missing, then for any other level. Keys are sorted by their bytes.
# `fold_values` holds one such set for each fold, for the training rows.
op_lookup <- function(input, keys, values, ..., fold_values = NULL, output = input) {
  new_table_op("lookup", input, output, values, keys = keys, fold_values = fold_values, ...)
}

# A value for each interval (a, b], then for each special number, then for missing.
op_cut <- function(input, cuts, values, ..., special = double(), output = input) {
  cuts <- as.double(cuts)
  new_table_op("cut", input, output, values, cuts = cuts, special = as.double(special), ...)
}

# Each row's position in `values`, as a factor; NA for anything else, or `otherwise`.
op_position <- function(input, values, otherwise = NA) {
  sorted <- order(values, method = "radix")
  levels <- as.character(seq_along(values))
  if (is.character(values)) {
    op_lookup(input, values[sorted], c(sorted, otherwise, otherwise), levels = levels)
  } else {
    positions <- c(otherwise, sorted, otherwise)
    op_cut(input, double(), positions, special = values[sorted], levels = levels)
  }
}

op_fill <- function(input, value) new_op("fill", input, input, "number", value = value)

# An operation whose result has a column's own kind. A factor gets `levels`, followed by any others
# that the rows bring.
keeping_kind <- function(op, kind, levels) {
  op$kind <- kind
  if (kind %in% c("factor", "ordered")) op$levels <- unique(as.character(levels[!is.na(levels)]))
  op
}

# A tree from R/expression.R. The result takes the place of its `first` column, or stands after it.
op_expression <- function(output, tree, first = NULL) {
  new_op("expression", union(first, tree_columns(tree)), output, "number", tree = tree)
}

# One of the actions in R/text-ops.R.
op_text <- function(input, action, ..., kind = "text") {
  new_op("text", input, input, kind, action = action, ...)
}

# Joins categories into one: their levels with \x1f, or `sep`, between them, and \x1e for missing.
ops_join <- function(columns, output, sep = NULL) {
  if (length(columns) == 1) {
    return(list(new_op("fill", columns, output, "text", value = "\x1e")))
  }
  lefts <- c(columns[[1]], rep(output, length(columns) - 2))
  Map(
    function(left, right) new_op("join", c(left, right), output, "text", sep = sep), lefts,
    columns[-1],
    USE.NAMES = FALSE
  )
}

op_affine <- function(input, center, scale) {
  new_op("affine", input, input, "number", center = center, scale = scale)
}

op_indicator <- function(input, output, level) {
  new_op("indicator", input, output, "number", level = level)
}

op_linear <- function(input, output, weights, intercept = 0) {
  new_op("linear", input, output, "number", weights = as.double(weights), intercept = intercept)
}

op_logistic <- function(input) new_op("logistic", input, input, "number")

# The operations that `outputs` need, and the columns that those read from the table.
prune_ops <- function(ops, outputs) {
  inputs <- lapply(ops, `[[`, "input")
  made <- pluck_strings_cpp(ops, "output")
  names <- unique(c(outputs, made, unlist(inputs)))
  made <- match(made, names)
  reads <- split(
    match(unlist(inputs), names), factor(rep(seq_along(ops), lengths(inputs)), seq_along(ops))
  )
  needed <- names %in% outputs
  kept <- logical(length(ops))
  for (i in rev(seq_along(ops))) {
    kept[[i]] <- needed[[made[[i]]]]
    if (kept[[i]]) {
      needed[[made[[i]]]] <- FALSE
      needed[reads[[i]]] <- TRUE
    }
  }
  list(ops = ops[kept], inputs = names[needed])
}

# What the C++ side reads: columns, and operations that define further ones.
bound_table <- function(columns, n_rows, ops = list(), folds = NULL) {
  list(columns = columns, n_rows = n_rows, ops = ops, folds = folds, threads = thread_count())
}

pluck_kinds <- function(ops) {
  rlang::set_names(pluck_strings_cpp(ops, "kind"), pluck_strings_cpp(ops, "output"))
}

# Whether training rows get other values than new ones.
is_cross_fitted <- function(ops) {
  any(vapply(ops, function(op) {
    length(c(op$fold_values, op$by_row)) > 0 || identical(op$type, "neighbour_distance")
  }, TRUE))
}

# One column that the operations give from some plain columns.
run_column <- function(columns, ops, wanted) {
  run_ops(with_slots(bound_table(columns, NROW(columns[[1]]), ops)), wanted)$columns[[1]]
}

run_ops <- function(table, wanted, run = run_ops_cpp) {
  withCallingHandlers(
    run(table, wanted),
    `std::invalid_argument` = function(error) stop_damaged(conditionMessage(error))
  )
}
