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
# a `group` column. With a `time` column, its `cuts` make periods, each with a fold for each set of
# groups. In a database a group may have `bounds`, and rows without one have `hashed` columns and
# the folds' `sizes`; see R/source-folds-hashed.R. Folds that are kept will be needed again, to
# predict on the training rows.
plan_folds <- function(source, options, type, is_kept) {
  column <- fold_columns(options)
  if (!is.numeric(options$folds)) {
    values <- fold_column_values(source, column, FALSE)$values
    count <- if (is.null(values)) Inf else length(values)
    stop_past_limit(column, count, most_folds, "folds", "To keep its rows together, use `group =`.")
    return(list(count = as.double(count), column = column, values = values))
  }
  check_number(options$folds, min = 2, max = most_folds, whole = TRUE, arg = "folds")
  folds <- list(count = as.double(options$folds), seed = options$seed)
  column <- column %||% source$design[["group"]]
  if (!is.null(column)) {
    fold_column_values(source, column, TRUE)
    folds[c("group", "is_key")] <- list(column, source_is_key(source, column))
  }
  if (!is.null(source$design[["time"]])) folds <- with_periods(folds, source)
  if (in_database(source) && !folds_follow_rows(folds) && (!is.null(column) || is_kept)) {
    folds <- with_row_keys(folds, source, type)
  }
  folds
}

# The first period only teaches, so there is one more than there are folds.
with_periods <- function(folds, source) {
  column <- source$design$time
  per_period <- if (is.null(folds$group)) 1 else min(folds$count, 5)
  n_periods <- min(folds$count + 1, most_folds %/% per_period)
  source$state$ops <- list()
  if (in_memory(source)) {
    check_real_dates(source$table$columns[[column]], column)
    times <- new_data_frame(
      rlang::set_names(list(time_numbers(source$table$columns[[column]])), column)
    )
    source <- memory_source(times, source$design$weights$values)
  } else if (source$table$kinds[[column]] == "time") {
    source <- source_with_columns(source, list(op_clock(column, column, "UTC")))
  }
  cuts <- source_quantile_cuts(source, column, seq_len(n_periods - 1) / n_periods)[[1]]
  if (source_moments(source, column)$missing > 0 || length(cuts) == 0) {
    stop_prepline("folds", column = column, c(
      "Column {.var {column}} must give a time for every row, and not the same for all.",
      i = "Correct it, or leave {.arg time} out."
    ))
  }
  folds[c("count", "time", "cuts")] <- list(per_period * (length(cuts) + 1), column, cuts)
  folds
}

time_numbers <- function(x) {
  if (column_kinds(list(x)) == "time") clock_seconds(x, "UTC") else as.double(xtfrm(x))
}

fold_periods <- function(folds) (seq_len(folds$count) - 1) %/% folds_per_period(folds) + 1

# Which folds the rows of one may learn from: those of other groups, and of earlier periods.
other_folds <- function(folds, fold) {
  all <- seq_len(folds$count)
  if (is.null(folds$time)) {
    return(all != fold)
  }
  is_other_group <- is.null(folds$group) | (all - fold) %% folds_per_period(folds) != 0
  is_other_group & fold_periods(folds) < fold_periods(folds)[[fold]]
}

# The folds that can be tested on, since there are others to learn from.
tested_folds <- function(folds) which(is.null(folds$time) | fold_periods(folds) > 1)

fold_plan_columns <- function(folds) {
  hashed <- unlist(lapply(folds[["hashed"]], `[[`, "column"))
  unique(c(folds$column, folds$group, folds$time, hashed))
}

fold_column_values <- function(source, column, is_group) {
  check_has_columns(names(source$table$kinds), column, "data")
  kind <- source$table$kinds[[column]]
  is_usable <- kind != "other" && !(kind == "time" && in_database(source))
  source$state$ops <- list()
  x <- if (in_memory(source)) source$table$columns[[column]]
  seen <- if (is_wide(x) && !is_group) {
    list(values = sort_bytes(unique(number_labels(x))), missing = sum(is.na(x)))
  } else if (is_usable && is_group && !is_category(kind)) {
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
folds_follow_rows <- function(folds) {
  is_hashed(folds) ||
    if (is.null(folds$group)) !is.null(c(folds$column, folds$time)) else isTRUE(folds$is_key)
}

# Without a group, rows that have the same number in `copies` share a fold.
assign_folds <- function(folds, columns, n_rows, copies = NULL) {
  if (!is.null(folds$column)) {
    # Rows of a fold that training gave no weight taught it nothing, so any fold will do.
    if (is.character(folds$values) && is.numeric(columns[[folds$column]])) {
      columns[[folds$column]] <- number_labels(columns[[folds$column]])
    }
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
  keys <- if (is_hashed(folds)) {
    hashed_keys(folds, columns)
  } else if (!is.null(group)) {
    if (isTRUE(folds$is_key)) as.double(group) else group_ranks(group)
  }
  if (is.null(keys) && !is.null(copies)) keys <- copy_numbers(copies) - 1
  dealt <- deal_folds_cpp(keys, n_rows, folds_per_period(folds), folds$seed)
  if (is.null(folds$time)) {
    return(dealt)
  }
  earlier <- interval_numbers(time_numbers(columns[[folds$time]]), folds$cuts) - 1L
  as.integer(dealt + or_else(earlier, 0L) * folds_per_period(folds))
}

# Whole numbers are their own keys, as they are in a database.
is_key <- function(group) {
  keys <- if (is.numeric(group)) as.double(group) else NA
  isTRUE(all(abs(keys) < least_wide & keys == round(keys)))
}

group_ranks <- function(group) {
  labels <- enc2utf8(as.character(group))
  match(labels, sort(unique(labels), method = "radix", na.last = TRUE)) - 1
}

# Out-of-fold values need rows outside each fold. `sums` are by outcome and fold.
check_fold_sums <- function(sums, outcome, folds) {
  by_fold <- matrix(colSums(sums), folds$count, byrow = TRUE)
  if (sum(sums_weight(by_fold, outcome) > 0) < 2) {
    stop_prepline("folds", column = fold_plan_columns(folds), c(
      "All the rows that have an outcome fall in one fold.",
      i = "Use more rows or groups, another {.arg seed}, or a fold column with two or more values."
    ))
  }
}

stop_needs_key <- function(type) {
  stop_prepline("folds", c(
    "In a database rows have no order, and these are too much alike for {.fn {type}} to fold them by
     their values.",
    i = "Add a column that identifies each row, or give a fold column as {.arg folds}."
  ))
}
