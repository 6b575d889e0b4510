most_folds <- 100

# Checks the options of a cross-fitted step. `folds` and `group` are quosures, since either may be
# a column's bare name.
fold_options <- function(folds, group, seed) {
  check_seed(seed)
  list(folds = column_or_value(folds), group = column_or_value(group), seed = seed)
}

# A bare name may mean a column or a variable, which only the data can settle.
column_or_value <- function(quosure) {
  if (!rlang::quo_is_symbol(quosure)) {
    return(rlang::eval_tidy(quosure))
  }
  name <- rlang::as_name(quosure)
  value <- get0(name, rlang::quo_get_env(quosure), ifnotfound = name)
  is_option <- is.null(value) || (is.atomic(value) && length(value) == 1)
  structure(list(name = name, value = if (is_option) value else name), class = "prepline_name")
}

# Names of columns, which may be bare as in `a` or `c(a, b)` unless variables of those names hold
# text.
column_names <- function(quosure) {
  env <- rlang::quo_get_env(quosure)
  if (!rlang::quo_is_symbol(quosure) && !rlang::quo_is_call(quosure, "c")) {
    return(rlang::eval_tidy(quosure))
  }
  bare <- Filter(
    function(name) !is.character(get0(name, env, ifnotfound = NA) %||% ""),
    all.vars(rlang::quo_get_expr(quosure))
  )
  rlang::eval_tidy(quosure, as.list(rlang::set_names(as.character(bare))))
}

# The same, checked. A single bare name is a column if the data has one, whatever variables exist.
key_names <- function(quosure, arg, is_optional = FALSE) {
  names <- if (!rlang::quo_is_missing(quosure)) column_names(quosure)
  if (!is.null(names) || !is_optional) check_names(names, arg)
  if (!rlang::quo_is_symbol(quosure)) {
    return(names)
  }
  structure(list(name = rlang::as_name(quosure), value = names), class = "prepline_name")
}

settle_names <- function(options, columns) {
  lapply(options, function(option) {
    if (!inherits(option, "prepline_name")) {
      option
    } else if (option$name %in% columns) {
      option$name
    } else {
      option$value
    }
  })
}

# The columns that a step's settled options name.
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
    if (in_database(source) && !travels(folds) && (!is.null(column) || is_kept)) {
      stop_needs_key(type)
    }
    return(folds)
  }
  count <- if (is.null(seen$values)) Inf else length(seen$values)
  stop_past_limit(column, count, most_folds, "folds", "To keep its rows together, use `group =`.")
  list(count = as.double(count), column = column, values = seen$values)
}

fold_column_values <- function(source, column, is_group) {
  kind <- source$role_kinds[[column]]
  is_usable <- kind != "other" && !(kind == "time" && in_database(source))
  source$ops <- list()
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

# Whether each row carries its fold with it, whatever table it is in.
travels <- function(folds) !is.null(folds$column) || isTRUE(folds$is_key)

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
