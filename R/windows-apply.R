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
  tails <- c(state$series[-1], list(end = cumsum(state$series$size)))
  history <- c(
    lapply(tails, function(x) as.double(x[at])),
    list(positions = state$positions, counts_rows = ops[[1]]$counts_rows, n_own_rows = n_own_rows)
  )
  given <- lapply(columns[intersect(names(state$values), names(columns))], as.double)
  features <- lapply(ops, function(op) {
    values <- Map(function(column, is_outcome) {
      given_from <- if (is_outcome && isTRUE(context$lacks_outcome)) n_own_rows else 0
      list(given = given[[column]], given_from = given_from, stored = state$values[[column]])
    }, window_inputs(op)$values, op$is_outcome)
    summaries <- lapply(state$summaries[[op$output]], function(x) {
      c(matrix(x, ncol = nrow(state$series))[, at])
    })
    c(
      op, rlang::set_names(values, c("x", "y")[seq_along(values)]), summaries,
      is_watched = op$is_outcome[[1]] && op$statistic != "forecast"
    )
  })
  result <- run_ops(index, history, function(...) {
    compute_windows_cpp(..., features, thread_count())
  })
  if (result$lacking > 0) stop_lacking_history(result$lacking, step, context)
  if (isTRUE(context$is_new)) {
    report_fresh_series(index$labels[is.na(at) & diff(index$starts) > 0], shared$keys)
    if (result$beyond > 0) warn_beyond_horizon(result$beyond, step)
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

warn_beyond_horizon <- function(row, step) {
  warn_prepline("horizon", row = row, c(
    "Row {row} lies more than the {.arg horizon} past the last known outcome, so
     {.fn {step$type}} gives it NA, or a window that has shrunk.",
    i = "To predict that far ahead, fit with a longer {.arg horizon}."
  ))
}
