# An outside table as plain data. Its `layout` says how to read it, or another like it: the `keys`,
# the `time`, the `kinds` of the other columns, whether it `is_dated`, its `zone`, and whether a key
# `is_wide`.

# What each of a table's columns is once it is plain: "number", "text" or "other".
plain_kinds <- function(kinds) {
  kinds[kinds %in% c("time", "logical")] <- "number"
  replace(kinds, is_category(kinds), "text")
}

# Each row's `key` as text, its `time`, and its `values`. Rows without a whole key match nothing.
# It `is_rounded` if a key is a double too large to be exact.
plain_table <- function(table, layout, arg) {
  check_data_frame(table, arg)
  check_has_columns(names(table), c(layout$keys, layout$time, names(layout$kinds)), arg)
  by <- as_columns(table, layout$keys)
  check_kinds(column_kinds(by), c("number", category_kinds), "by =")
  keys <- key_codes(by, nrow(table))
  values <- lapply(conform_columns(table, layout$kinds, arg), function(x) {
    if (inherits(x, c("Date", "POSIXct"))) {
      in_days(clock_seconds(x), TRUE)
    } else if (inherits(x, "difftime")) {
      clock_seconds(x) / seconds_a_day
    } else if (is.character(x) || is.factor(x)) {
      enc2utf8(as.character(x))
    } else {
      as.double(x)
    }
  })
  rows <- which(!grepl("\x1e", keys$labels, fixed = TRUE)[keys$code])
  time <- if (!is.null(layout$time)) plain_times(column_of(table, layout$time), layout)
  plain <- list(
    key = keys$labels[keys$code[rows]], time = time[rows],
    values = lapply(values, vctrs::vec_slice, rows)
  )
  if (any(vapply(by, is_rounded_key, TRUE))) plain$is_rounded <- TRUE
  plain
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

# A table that replaces the stored one. A join by time, which is `or_at`, needs one row for each key
# and time.
fresh_table <- function(table, layout, or_at) {
  table <- plain_table(table, layout, "tables")
  if (or_at) check_unique_keys(table, c(layout$keys, layout$time))
  table
}

check_unique_keys <- function(table, column) {
  first <- first_copies(Filter(length, table[c("key", "time")]), length(table$key))
  if (anyDuplicated(first)) {
    stop_prepline("argument", column = column, c(
      "{.arg table} has several rows for one {.var {column}}.",
      i = "Keep one row for each, or use {.fn add_aggregates}."
    ))
  }
}

# A table may hold a key of the rows, which have the columns `by`, in another spelling or in two.
check_table_keys <- function(table, by) {
  if (length(by) > 0) {
    known <- unique(table$key)
    is_found <- seq_along(known) %in% key_positions(key_codes(by, length(by[[1]])), known, by)
    check_spelling(known[is_found], known[!is_found], names(by))
  }
}

warn_if_stale <- function(cutoff, step) {
  if (any(cutoff > step$data$latest + step$data$day, na.rm = TRUE)) {
    warn_prepline("stale", c(
      "Some rows come after all that {.fn {step$type}} has seen, so its table may be out of date.",
      i = "Give the current one as {.arg tables}."
    ))
  }
}

is_layout <- function(layout, n_keys) {
  require_fields(
    layout, "a table's layout",
    keys = function(x) is_names(x) && length(x) == n_keys, time = is_name,
    kinds = function(x) is_names(x) && is_name_set(names(x)), is_dated = rlang::is_bool,
    zone = optional(is_name), is_wide = optional(isTRUE), spellings = optional(are_spellings)
  )
  TRUE
}

validate_plain_table <- function(table, layout) {
  types <- ifelse(plain_kinds(layout$kinds) == "text", "character", "double")
  size <- if (is.list(table)) length(table[["key"]])
  require_fields(
    table, "a step's table",
    is_rounded = optional(isTRUE),
    key = is_names, time = function(x) is_doubles(x, size) && all(abs(x) < 1e15),
    values = function(x) {
      is.list(x) && all(lengths(x) == size, vapply(x[names(types)], typeof, "") == types)
    }
  )
}
