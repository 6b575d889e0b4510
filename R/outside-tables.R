# Tables from outside the training rows, as plain data.

outside_kinds <- function(table) {
  kinds <- column_kinds(as_columns(table))
  ifelse(
    kinds %in% c("number", "time", "logical"), "number",
    ifelse(is_category(kinds), "text", "other")
  ) |>
    rlang::set_names(names(kinds))
}

outside_keys <- function(options) {
  list(time = if (is.character(options$cutoff)) options$cutoff, by = options$by)
}

# The options of a step that reads a table. Its `layout` says how to read another like it.
outside_options <- function(table, by, time, cutoff, features) {
  if (rlang::quo_is_missing(time)) {
    stop_argument("time", "the name of the table's column of times", NULL)
  }
  if (rlang::quo_is_missing(cutoff)) stop_argument("cutoff", "a column's name or a date", NULL)
  time <- settle_names(list(column_or_value(time)), names(table))[[1]]
  if (!is.null(time)) check_string(time)
  read <- setdiff(
    unlist(lapply(features, function(feature) summary_columns(feature$summary))), ".age"
  )
  check_has_columns(names(table), c(by, time, read), "table")
  when <- if (!is.null(time)) .subset2(table, time)
  layout <- list(
    keys = as.character(by), time = time, kinds = column_kinds(as_columns(table, read)),
    is_dated = inherits(when, c("Date", "POSIXct")), zone = zone_of(when)
  )
  cutoff <- column_or_value(cutoff)
  if (inherits(cutoff, "prepline_name") && inherits(cutoff$value, c("Date", "POSIXct"))) {
    cutoff <- cutoff$value
  }
  is_constant <- !is.null(time) && (is.numeric(cutoff) || inherits(cutoff, c("Date", "POSIXct")))
  list(
    table = plain_table(table, layout, "table"), layout = layout, features = features,
    by = if (!is.null(by)) unname(ifelse(nzchar(rlang::names2(by)), rlang::names2(by), by)),
    cutoff = if (is_constant) constant_cutoff(cutoff, layout, by) else cutoff,
    is_absolute = inherits(cutoff, "POSIXct") && !is.null(layout$zone)
  )
}

constant_cutoff <- function(cutoff, layout, by) {
  is_alike <- is.numeric(cutoff) != layout$is_dated
  if (length(cutoff) != 1 || is.na(cutoff) || !is_alike || is.null(by)) {
    stop_argument("cutoff", "a column's name, or with `by` one time like the table's", cutoff)
  }
  if (!layout$is_dated) {
    return(as.double(cutoff))
  }
  if (is.null(layout$zone)) {
    clock_seconds(as_dates(cutoff, "cutoff"))
  } else {
    clock_seconds(cutoff, "UTC")
  }
}

# Each row's `key` as text, its `time`, and its `values`. Rows without a whole key match nothing.
plain_table <- function(table, layout, arg) {
  check_data_frame(table, arg)
  check_has_columns(names(table), c(layout$keys, layout$time, names(layout$kinds)), arg)
  check_kinds(column_kinds(as_columns(table, layout$keys)), c("number", category_kinds), "by =")
  keys <- key_codes(as_columns(table, layout$keys), nrow(table))
  values <- lapply(conform_columns(table, layout$kinds, arg), function(x) {
    if (inherits(x, c("Date", "POSIXct"))) {
      in_days(clock_seconds(x), TRUE)
    } else if (is.character(x) || is.factor(x)) {
      enc2utf8(as.character(x))
    } else {
      as.double(x)
    }
  })
  rows <- which(!grepl("\x1e", keys$labels, fixed = TRUE)[keys$code])
  time <- if (!is.null(layout$time)) plain_times(.subset2(table, layout$time), layout)
  list(key = keys$labels[keys$code[rows]], time = time[rows], values = lapply(values, `[`, rows))
}

plain_times <- function(x, layout) {
  is_alike <- if (layout$is_dated) {
    inherits(x, if (is.null(layout$zone)) "Date" else "POSIXct")
  } else {
    is.numeric(x)
  }
  if (!is_alike) {
    stop_prepline("type", column = layout$time, c(
      "Column {.var {layout$time}} must hold dates, times or numbers, the same in every table.",
      i = "Load the table with {.fn read_data}, or convert the column with {.fn as.Date}."
    ))
  }
  time <- if (layout$is_dated) as.double(clock_seconds(x, "UTC")) else as.double(x)
  if (!all(is.finite(time))) stop_bad_times(layout$time)
  time
}

# Rounded to a tenth of a second in binary, so that whole days between two times come out whole.
in_days <- function(time, is_dated) {
  if (is_dated) as.double(round(time / seconds_a_day * 2^20) / 2^20) else time
}

fresh_table <- function(table, options) {
  layout <- options$layout
  table <- plain_table(table, layout, "tables")
  if (options$or_at) check_unique_keys(table, c(layout$keys, layout$time))
  table
}

warn_if_stale <- function(cutoff, step) {
  day <- if (step$options$layout$is_dated) seconds_a_day else 1
  if (any(cutoff > step$state$latest + day, na.rm = TRUE)) {
    warn_prepline("stale", c(
      "Some rows come after all that {.fn {step$type}} has seen, so its table may be out of date.",
      i = "Give the current one as {.arg tables}."
    ))
  }
}

# For a refit on later rows that kept a step's table.
warn_if_aged <- function(old, new) {
  for (i in seq_along(old$steps)) {
    table <- old$steps[[i]]$options[["table"]]
    if (!is.null(table$time) && identical(table, new$steps[[i]]$options$table)) {
      warn_if_stale(new$steps[[i]]$state$latest, old$steps[[i]])
    }
  }
}

# A key must still mean what it means in the outside table.
check_join_keys <- function(source, by) {
  check_key_columns(source, by)
  changes_key <- pluck_all(source$ops, "output", "") %in% intersect(by, names(source$inputs))
  for (op in source$ops[changes_key]) {
    type <- source$steps[[op$step]]$type
    keeps_meaning <- type %in% c("clean_types", "clean_values", "impute_missing", "add_columns")
    if (op$kind == "number" && !keeps_meaning) {
      stop_prepline("type", column = op$output, c(
        "The key {.var {op$output}} has been changed by {.fn {type}}, so it would match nothing.",
        i = "Put the join before that step."
      ))
    }
  }
}
