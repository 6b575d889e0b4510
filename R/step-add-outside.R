# What the steps that read a table from outside the training rows share.

outside_keys <- function(options) {
  list(time = if (is.character(options$cutoff)) options$cutoff, by = options$by)
}

# The options of such a step. The arguments after `by` are quosures.
outside_options <- function(table, by, time, cutoff, features) {
  if (rlang::quo_is_missing(time)) {
    stop_argument("time", "the name of the table's column of times", NULL)
  }
  if (rlang::quo_is_missing(cutoff)) stop_argument("cutoff", "a column's name or a date", NULL)
  time <- column_names(time, names(table))
  if (!is.null(time)) check_string(time)
  read <- setdiff(unlist(lapply(features, function(x) summary_columns(x$summary))), ".age")
  check_has_columns(names(table), c(by, time, read), "table")
  when <- if (!is.null(time)) column_of(table, time)
  layout <- list(
    keys = as.character(by), time = time, kinds = column_kinds(as_columns(table, read)),
    is_dated = inherits(when, c("Date", "POSIXct")), zone = zone_of(when)
  )
  layout$spellings <- telling_spellings(table, column_kinds(as_columns(table, c(time, read))))
  if (any(vapply(as_columns(table, layout$keys), is_wide, TRUE))) layout$is_wide <- TRUE
  cutoff <- capture_column(cutoff)
  value <- plain_column(resolve_column(cutoff, character()))
  if (!is.null(time) && (is.numeric(value) || inherits(value, c("Date", "POSIXct")))) {
    constant <- constant_cutoff(value, layout, by)
    if (is_captured(cutoff) && is.null(cutoff$parts)) {
      cutoff$value <- constant %||% cutoff$name
    } else {
      expected <- "a column's name, or with `by` one time like the table's"
      cutoff <- constant %||% stop_argument("cutoff", expected, value)
    }
  }
  list(
    table = plain_table(table, layout, "table"), layout = layout, features = features,
    orders = lapply(Filter(is.ordered, as_columns(table, read)), known_levels),
    by = if (!is.null(by)) unname(ifelse(nzchar(rlang::names2(by)), rlang::names2(by), by)),
    cutoff = cutoff, is_absolute = inherits(value, "POSIXct") && !is.null(layout$zone)
  )
}

# One cut-off for all rows, in the units of the table's times; or NULL if it cannot be one.
constant_cutoff <- function(cutoff, layout, by) {
  is_alike <- is.numeric(cutoff) != layout$is_dated
  if (length(cutoff) != 1 || is.na(cutoff) || !is_alike || is.null(by)) {
    NULL
  } else if (!layout$is_dated) {
    as.double(cutoff)
  } else {
    clock_seconds(if (is.null(layout$zone)) as_dates(cutoff, "cutoff") else cutoff, "UTC")
  }
}

# A key must still mean what it means in the outside table.
check_join_keys <- function(source, by) {
  check_key_columns(source, by)
  changes_key <- op_outputs(source$state$ops) %in% intersect(by, source$design$inputs)
  for (op in source$state$ops[changes_key]) {
    type <- source$state$steps[[op$step]]$type
    keeps_meaning <- type %in% c("clean_types", "clean_values", "impute_missing", "add_columns")
    if (op$kind == "number" && !keeps_meaning) {
      stop_prepline("type", column = op$output, c(
        "The key {.var {op$output}} has been changed by {.fn {type}}, so it would match nothing.",
        i = "Put the join before that step."
      ))
    }
  }
}

# The table's column that a summary of text takes its value from.
text_origin <- function(summary) {
  part <- summary$parts[[summary$tree$column]]
  if (is.null(part)) summary$tree$column else text_origin(part$x)
}

# Gives each of the `keys` its value, as an ordered factor.
ordered_lookup <- function(input, keys, values, levels, output) {
  order <- order(keys, method = "radix")
  positions <- c(match(values[order], levels), NA, NA)
  op <- op_lookup(input, keys[order], positions, levels = levels, output = output)
  replace(op, "kind", "ordered")
}
