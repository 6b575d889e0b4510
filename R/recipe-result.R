# What a step's `fit` returns. ?define_step lists the usual fields. The package's own steps may add:
#
#   folds       how it divided the rows, from plan_folds()
#   data        what its operations read when they run, such as a series' last rows
#   details     further tables for tidy()
#   state       what the package needs later, but not to predict
#   idle        columns in which its operations change no training row, so later steps skip them
#   overwrites  TRUE if its outputs may take the names of existing columns
#   indicators, derived, retired
#               the names of new dummies, of columns made from the outcome, and of those that are
#               now only keys

# A step's result from a fit for each column, which holds its `table` and an `op` or several `ops`.
gather_fits <- function(fits, summary, ...) {
  ops <- lapply(unname(fits), function(fit) {
    fit[["ops"]] %||% if (length(fit[["op"]]) > 0) list(fit[["op"]]) else list()
  })
  tables <- lapply(fits, `[[`, "table")
  # Stacking would copy a table that may have a million levels.
  is_single <- length(tables) == 1 && length(tables[[1]][[1]]) > 0
  table <- if (is_single) new_data_frame(as.list(tables[[1]])) else stack_tables(tables)
  list(ops = unlist(ops, recursive = FALSE), table = table, summary = summary, ...)
}

# A step's line of text, which carries a note for each column that it changed.
noted <- function(verb, columns, notes, most = 4) {
  notes <- rep_len(notes, length(columns))
  line <- if (length(columns) > 0) {
    paste(verb, list_columns(columns, notes, most))
  } else {
    "changed nothing"
  }
  structure(line, notes = column_notes(verb, columns, notes))
}

column_notes <- function(verb, columns, notes) {
  new_table(column = columns, action = paste0(verb, ": ", notes))
}

# A filter's result from each column's `reason` to go, which is NA if it stays.
filter_result <- function(columns, reason, ...) {
  dropped <- !is.na(reason)
  summary <- if (any(dropped)) {
    listed <- list_columns(columns[dropped], shorten(reason[dropped], 40), most = 2)
    sprintf("dropped %d of %d: %s", sum(dropped), length(columns), listed)
  } else {
    paste("kept all of", count_of(length(columns), "column"))
  }
  list(
    dropped = columns[dropped],
    table = new_table(column = columns, dropped = dropped, reason = as.character(reason), ...),
    summary = summary
  )
}

# The result with the `protected` columns kept after all.
spare_columns <- function(result, protected) {
  table <- result$table
  reason <- replace(table$reason, table$column %in% protected, NA)
  rlang::inject(filter_result(table$column, reason, !!!table[-(1:3)]))
}

# The result of a step from outside the package, completed and checked, so that a mistake shows at
# once and not in a saved file.
checked_result <- function(result, step, columns, source) {
  stop_result <- function(problem) {
    stop_prepline("step", c(
      "{.fn {step$type}} is not a sound step: {problem}.",
      i = "See {.help prepline::define_step}."
    ))
  }
  known <- c("ops", "table", "summary", "dropped", "replaced", "hidden")
  if (!rlang::is_bare_list(result) || !all(rlang::names2(result) %in% known)) {
    stop_result(paste("`fit` must return NULL, or a list with any of", toString(known)))
  }
  if (!is_plain_data(step$options)) stop_result("its options must be plain vectors and lists")
  table <- result$table %||% new_table(column = columns)
  if (!table_with(column = "character")(table)) {
    stop_result("its table must be a data frame of plain vectors, with text in `column`")
  }
  summary <- result$summary %||% paste("took", list_some(columns))
  if (!is_name(summary)) stop_result("its summary must be one string")
  kinds <- source_kinds(source)
  if (!all(c(result$dropped, result$replaced) %in% names(kinds))) {
    stop_result("it can drop or replace only columns that are there")
  }
  rlang::try_fetch(
    or_damaged(validate_ops(result$ops, kinds, list())),
    prepline_error_damaged = function(error) stop_result(error$problem)
  )
  changed <- setdiff(unlist(lapply(result$ops, function(op) op$input[1])), result$hidden)
  notes <- new_table(column = intersect(columns, changed), action = summary)
  result$table <- rlang::inject(new_table(!!!table))
  result$summary <- structure(summary, notes = notes)
  # An operation may replace any column, not only its first input.
  c(result, list(overwrites = all(op_outputs(as.list(result$ops)) %in% c(columns, result$hidden))))
}
