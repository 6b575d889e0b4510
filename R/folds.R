most_folds <- 100

# Checks the options of a cross-fitted step. `folds` and `group` are quosures, since either may be
# a column's bare name.
fold_options <- function(folds, group, seed) {
  check_number(seed, min = 0, max = .Machine$integer.max, whole = TRUE)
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
  if (is.null(options[["seed"]]) || is.numeric(folds) && length(folds) == 1) {
    return(group)
  }
  if (!rlang::is_string(folds)) stop_argument("folds", "a number or a column's name", folds)
  if (!is.null(group)) {
    stop_prepline("argument", "With a column for {.arg folds}, leave {.arg group} out.")
  }
  folds
}

# How to fold the rows: a `count`, with either a `column` and its `values`, or a `seed` and perhaps
# a `group` column.
plan_folds <- function(source, options) {
  column <- fold_columns(options)
  if (!is.null(column)) {
    kind <- source$role_kinds[[column]]
    raw <- source
    raw$ops <- list()
    seen <- if (kind != "other") {
      source_values(raw, column, if (kind == "time") "number" else kind, NULL, most_folds)
    }
    if (is.null(seen) || seen$missing > 0) {
      stop_prepline("folds", column = column, c(
        "Column {.var {column}} must give a fold or group for every row.",
        i = "Use plain numbers or text, with no missing values."
      ))
    }
  }
  if (is.numeric(options$folds)) {
    check_number(options$folds, min = 2, max = most_folds, whole = TRUE, arg = "folds")
    return(c(list(count = as.double(options$folds), seed = options$seed), group = column))
  }
  count <- if (is.null(seen$values)) Inf else length(seen$values)
  stop_past_limit(column, count, most_folds, "folds", "To keep its rows together, use `group =`.")
  list(count = as.double(count), column = column, values = seen$values)
}

assign_folds <- function(folds, columns, n_rows) {
  if (!is.null(folds$column)) {
    # Rows of a fold that training gave no weight taught it nothing, so any fold will do.
    op <- op_position(folds$column, folds$values, otherwise = 1)
    return(run_ops(bound_table(columns, n_rows, list(op)), folds$column)$columns[[1]])
  }
  keys <- if (!is.null(folds$group)) group_keys(columns[[folds$group]])
  deal_folds_cpp(keys, n_rows, folds$count, folds$seed)
}

# Whole numbers are their own keys, as they are in a database. Other groups are ranked.
group_keys <- function(group) {
  if (is.numeric(group)) {
    keys <- suppressWarnings(as.double(group))
    if (isTRUE(all(abs(keys) < 2^53 & keys == round(keys)))) {
      return(keys)
    }
  }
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
