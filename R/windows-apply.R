# Computing window operations on rows, joined to the history that their step kept.

# An operation reads its values, then the period, then the keys.
window_inputs <- function(op) {
  size <- length(op$is_outcome)
  list(
    values = op$input[seq_len(size)], period = op$input[[size + 1]],
    keys = op$input[-seq_len(size + 1)]
  )
}

compute_windows <- function(ops, columns, step, context) {
  state <- step$state
  shared <- window_inputs(ops[[1]])
  n_rows <- length(columns[[shared$period]])
  n_own_rows <- context$n_own_rows %||% n_rows
  index <- checked_index(
    panel_index(columns[shared$keys], columns[[shared$period]], context$cache), state$time
  )
  at <- match(index$labels, state$series$key)
  end <- cumsum(state$series$size)
  history <- list(
    positions = state$positions, first = state$series$first[at], from = state$series$from[at],
    begin = or_else((end - state$series$size)[at], 0L), end = or_else(end[at], 0L),
    longest_gap = state$longest_gap, counts_rows = ops[[1]]$counts_rows, n_own_rows = n_own_rows
  )
  history[c("begin", "end")] <- lapply(history[c("begin", "end")], as.integer)
  given <- lapply(columns[intersect(names(state$values), names(columns))], as.double)
  features <- lapply(ops, function(op) {
    values <- Map(function(column, is_outcome) {
      given_from <- if (is_outcome && isTRUE(context$lacks_outcome)) n_own_rows else 0
      list(given = given[[column]], given_from = given_from, stored = state$values[[column]])
    }, window_inputs(op)$values, op$is_outcome)
    summaries <- lapply(state$summaries[[op$output]], function(x) {
      c(matrix(x, ncol = nrow(state$series))[, at])
    })
    c(op, rlang::set_names(values, c("x", "y")[seq_along(values)]), summaries)
  })
  result <- run_ops(index, history, function(...) {
    compute_windows_cpp(..., features, thread_count())
  })
  if (result$lacking > 0) stop_lacking_history(result$lacking, step, context)
  if (isTRUE(context$is_new)) {
    report_fresh_series(index$labels[is.na(at) & diff(index$starts) > 0], shared$keys)
    if (!context$lacks_outcome) report_blind_rows(ops, given, result$columns)
  }
  result$columns
}

stop_lacking_history <- function(row, step, context) {
  horizon <- count_of(step$options$horizon, "period")
  stop_prepline("history", row = row, column = step$state$time, c(
    "{.fn {step$type}} lacks the history of row {row}: neither the fit nor the given rows have it.",
    i = "Give the periods before it, with their values, as {.arg history}.",
    i = if (isTRUE(context$lacks_outcome)) {
      "Rows without the outcome can lie up to the {.arg horizon}, {horizon}, past its last value."
    }
  ))
}

report_fresh_series <- function(labels, keys) {
  if (length(labels) > 0) {
    inform_prepline(
      "unseen", "Series not seen in training start with no history: {list_some(key_text(labels))}.",
      column = keys
    )
  }
}

# Future rows that lie beyond the horizon.
report_blind_rows <- function(ops, given, results) {
  own <- which(vapply(ops, function(op) op$is_outcome[[1]], TRUE))
  outcome <- if (length(own) > 0) given[[ops[[own[[1]]]]$input[[1]]]]
  rows <- if (anyNA(outcome)) which(is.na(outcome))
  is_blind <- Reduce(`&`, lapply(results[own], function(x) is.na(x[rows])))
  if (any(is_blind)) {
    inform_prepline("history", rows = rows[is_blind], c(
      "{count_of(sum(is_blind), 'row')} without an outcome got only NA from its history.",
      i = "To predict further ahead, fit with a longer {.arg horizon}."
    ))
  }
}
