# Computing aggregate operations, on pairs of a row and one of its transactions.

most_pairs <- 1e9
pairs_at_once <- 4e6

compute_aggregates <- function(ops, columns, step, context) {
  shared <- ops[[1]]
  layout <- shared$layout
  fresh <- context$tables[[shared$step]]
  table <- if (is.null(fresh)) step$options$table else fresh_table(fresh, step$options)
  cutoff <- as.double(columns[[shared$input[[1]]]])
  day <- if (layout$is_dated) seconds_a_day else 1
  if (is.null(fresh)) warn_if_stale(cutoff, step)
  if (!shared$is_absolute && !is.null(layout$zone)) {
    table$time <- clock_seconds(.POSIXct(table$time), layout$zone)
  }
  index <- panel_index(table["key"], table$time, new.env(parent = emptyenv()))
  keys <- key_codes(columns[shared$input[-1]], length(cutoff))
  series <- match(keys$labels, index$labels)[keys$code]
  if (all(is.na(series)) && length(keys$labels) >= 10 && length(table$key) >= 10) {
    warn_prepline("unmatched", column = layout$keys, c(
      "No row's key is in the table of {.fn {step$type}}.",
      i = "Check that both spell {.var {layout$keys}} alike: {.val {key_text(keys$labels[[2]])}}
           against {.val {key_text(table$key[[1]])}}."
    ))
  }
  series[is.na(series) | is.na(cutoff)] <- 0L
  before <- c(0L, index$starts)[series + 1L]
  last <- before + count_before_cpp(index, series, cutoff, shared$or_at)
  windows <- vapply(ops, function(op) op[["window"]] %||% Inf, 0)
  results <- vector("list", length(ops))
  for (window in unique(windows)) {
    first <- before + count_before_cpp(index, series, cutoff - window * day, or_at = FALSE) + 1L
    spans <- list(
      first = first, size = last - first + 1L, cutoff = in_days(cutoff, layout$is_dated)
    )
    results[windows == window] <- aggregate_spans(
      ops[windows == window], table, index$order + 1L, spans
    )
  }
  lapply(results, replace, is.na(cutoff), NA)
}

aggregate_spans <- function(ops, table, order, spans) {
  if (ops[[1]]$or_at) {
    return(
      lapply(ops, function(op) latest_values(table$values[[op$part$x$tree$column]][order], spans))
    )
  }
  reached <- cumsum(as.double(spans$size))
  if (max(reached, 0) > most_pairs) {
    stop_prepline("limit", c(
      "The rows and their transactions make over a billion pairs.",
      i = "Use a shorter {.arg window}, or {.fn add_rolling} for a row for each transaction."
    ))
  }
  read <- unique(unlist(lapply(ops, function(op) part_columns(op$part))))
  time <- in_days(table$time, ops[[1]]$layout$is_dated)
  chunks <- if (length(reached) > 0) {
    split(seq_along(reached), as.integer(reached %/% pairs_at_once))
  } else {
    list(integer())
  }
  advance <- progress_bar("Aggregating", length(reached))
  results <- lapply(chunks, function(at) {
    picked <- order[sequence(spans$size[at], spans$first[at])]
    groups <- rep(seq_along(at), spans$size[at])
    rows <- lapply(table$values[setdiff(read, ".age")], `[`, picked)
    if (".age" %in% read) rows$.age <- spans$cutoff[at][groups] - time[picked]
    values <- lapply(ops, function(op) part_values(op$part, rows, groups, length(at)))
    advance(max(at, 0))
    values
  })
  lapply(seq_along(ops), function(k) unlist(lapply(results, `[[`, k), use.names = FALSE))
}

# The last value in each span that is not missing.
latest_values <- function(x, spans) {
  found <- c(0L, cummax(seq_along(x) * !is.na(x)))[spans$first + spans$size]
  x[replace(found, found < spans$first, NA)]
}
