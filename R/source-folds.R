# Dividing the training rows into folds, for steps that are cross-fitted.

most_folds <- 100

# Checks the options of a cross-fitted step. `folds` and `group` are quosures, since either may be a
# column's bare name.
fold_options <- function(folds, group, seed) {
  check_seed(seed)
  list(folds = capture_column(folds), group = capture_column(group), seed = seed)
}

# The columns that a step's resolved options name.
fold_columns <- function(options) {
  folds <- options[["folds"]]
  group <- options[["group"]]
  if (!is.null(group) && !rlang::is_string(group)) stop_argument("group", "a column's name", group)
  if (!"folds" %in% names(options) || (is.numeric(folds) && length(folds) == 1)) {
    return(group)
  }
  if (!rlang::is_string(folds)) stop_argument("folds", "a number or a column's name", folds)
  if (!is.null(group)) {
    stop_prepline("argument", "With a column for {.arg folds}, leave {.arg group} out.")
  }
  folds
}

# How to fold the rows: a `count`, with either a `column` and its `values`, or a `seed` and perhaps
# a `group` column. Folds that are kept will be needed again, to predict on the training rows.
plan_folds <- function(source, options, type, is_kept) {
  column <- fold_columns(options)
  seen <- if (!is.null(column)) fold_column_values(source, column, is.numeric(options$folds))
  if (is.numeric(options$folds)) {
    check_number(options$folds, min = 2, max = most_folds, whole = TRUE, arg = "folds")
    folds <- list(count = as.double(options$folds), seed = options$seed)
    if (!is.null(column)) folds[c("group", "is_key")] <- list(column, source_is_key(source, column))
    if (in_database(source) && !folds_follow_rows(folds) && (!is.null(column) || is_kept)) {
      stop_needs_key(type)
    }
    return(folds)
  }
  count <- if (is.null(seen$values)) Inf else length(seen$values)
  stop_past_limit(column, count, most_folds, "folds", "To keep its rows together, use `group =`.")
  list(count = as.double(count), column = column, values = seen$values)
}

fold_column_values <- function(source, column, is_group) {
  check_has_columns(names(source$table$kinds), column, "data")
  kind <- source$table$kinds[[column]]
  is_usable <- kind != "other" && !(kind == "time" && in_database(source))
  source$state$ops <- list()
  seen <- if (is_usable && is_group && !is_category(kind)) {
    source_moments(source, column)
  } else if (is_usable) {
    source_values(source, column, if (kind == "time") "number" else kind, NULL, most_folds)
  }
  if (is.null(seen) || seen$missing > 0) {
    stop_prepline("folds", column = column, c(
      "Column {.var {column}} must give a fold or group for every row.",
      i = "Use plain numbers or text, with no missing values."
    ))
  }
  seen
}

# Whether a row's fold follows from its own values, whatever table it is in.
folds_follow_rows <- function(folds) !is.null(folds$column) || isTRUE(folds$is_key)

assign_folds <- function(folds, columns, n_rows) {
  if (!is.null(folds$column)) {
    # Rows of a fold that training gave no weight taught it nothing, so any fold will do.
    op <- op_position(folds$column, folds$values, otherwise = 1)
    return(run_ops(bound_table(columns, n_rows, list(op)), folds$column)$columns[[1]])
  }
  group <- if (!is.null(folds$group)) columns[[folds$group]]
  if (isTRUE(folds$is_key) && !is_key(group)) {
    stop_prepline("folds", column = folds$group, c(
      "Column {.var {folds$group}} must hold whole numbers, as it did in training.",
      i = "Set {.code training = FALSE} if these are not the training rows."
    ))
  }
  keys <- if (isTRUE(folds$is_key)) as.double(group) else if (!is.null(group)) group_ranks(group)
  deal_folds_cpp(keys, n_rows, folds$count, folds$seed)
}

# Whole numbers are their own keys, as they are in a database.
is_key <- function(group) {
  keys <- if (is.numeric(group)) suppressWarnings(as.double(group)) else NA
  isTRUE(all(abs(keys) < 2^53 & keys == round(keys)))
}

group_ranks <- function(group) {
  labels <- enc2utf8(as.character(group))
  match(labels, sort(unique(labels), method = "radix", na.last = TRUE)) - 1
}

# Out-of-fold values need rows outside each fold. `sums` are by outcome and fold.
check_fold_sums <- function(sums, outcome, folds) {
  by_fold <- matrix(colSums(sums), folds$count, byrow = TRUE)
  if (sum(sums_weight(by_fold, outcome) > 0) < 2) {
    stop_prepline("folds", column = folds$column %||% folds$group, c(
      "All the rows that have an outcome fall in one fold.",
      i = "Use more rows or groups, another {.arg seed}, or a fold column with two or more values."
    ))
  }
}

stop_needs_key <- function(type) {
  stop_prepline("folds", c(
    "In a database rows have no order, so {.fn {type}} needs a column to fold them by.",
    i = "Give it a fold column as {.arg folds}, or a key of whole numbers as {.arg group}."
  ))
}
