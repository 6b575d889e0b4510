#' Watch a scorecard for drift
#'
#' Compares rows, period by period, with the training rows as the card recorded them, so the
#' training data is not needed. Training rows with no outcome, such as rejected applicants, count
#' in the shares that are expected.
#'
#' The population stability index (PSI) is `sum((a - e) * log(a / e))` over the actual and expected
#' shares of a column's bins, or of the training scores' deciles; a bin that is empty on one side
#' counts as half a row there. `drift` marks a PSI of at least 0.1 that is also too large for chance
#' (p below 0.001), so that small periods raise no false alarm.
#'
#' A bin is `reversed` if its event rate and another bin's are in the opposite order to their
#' weights of evidence, by more than chance (one-sided p below 0.001).
#'
#' @inheritParams gains_table
#' @param data The rows to check, as a data frame or a path. The outcome may be absent, or missing
#'   in rows that are too young.
#' @param period A column's name, or a vector, that gives each row's period; up to 1,000 of them.
#'   Without it all the rows are one period.
#' @param by The `"year"`, `"quarter"`, `"month"`, `"week"` or `"day"` that dates are grouped into,
#'   including text such as `"2024-01-31"`.
#' @return A `prepline_monitor`: a list of three data frames, which `tidy()` also gives.
#'
#'   * `periods`: `n`, the score's `psi` and `drift`, the mean `score` and its `shift` in points;
#'     and over the rows with an outcome, `gini` and the `actual` and `expected` event rates.
#'   * `columns`: for each period and column, `psi`, `drift`, the `shift` in points, the shares of
#'     `missing` and `unseen` values, and the number of `reversed` bins.
#'   * `bins`: for each period and bin, `n`, its `share` and `rate` beside those of training, and
#'     whether it is `reversed`.
#'
#'   `plot()` draws the PSI of the score and of each column over the periods.
#' @references Siddiqi, N. (2006). *Credit Risk Scorecards*. Wiley.
#' @examplesIf requireNamespace("modeldata", quietly = TRUE)
#' loans <- modeldata::credit_data
#' card <- fit_scorecard(Status ~ ., loans[1:2454, ], event = "bad")
#' recent <- transform(loans[-(1:2454), ], quarter = rep(paste0("Q", 1:4), each = 500))
#' recent$Income[recent$quarter == "Q4"] <- NA
#'
#' watch <- monitor(card, recent, period = quarter)
#' watch
#' plot(watch)
#' @export
monitor <- function(card, data, period = NULL, by = "month", weights = NULL, tables = NULL) {
  card <- as_fit(card, "scorecard")
  data <- fit_table(
    card$recipe, data, unlist(lapply(rlang::enquos(period, weights), mentioned_names))
  )
  check_table(data)
  check_choice(by, period_units)
  if (nrow(data) == 0) stop_prepline("empty", "{.arg data} has no rows to check.")
  weights <- sample_weights(card$recipe, data, if (!missing(weights)) rlang::enquo(weights))
  is_event <- sample_classes(card$recipe, data)
  program <- row_program(card, card$program)
  table <- bind_program(program, data, if_recognised, tables = tables, arg = "data")
  periods <- row_periods(rlang::enquo(period), data, by)
  rows <- drift_rows(periods$number, periods$labels, weights, is_event)
  result <- run_ops(table, c(card$program$outputs["score"], risk_output(card)))
  check_joined_keys(table, which(result$unseen > 0))
  scores <- result$columns
  report <- function(column, output) column_report(column, output, card, table, rows)
  columns <- Map(report, card$recipe$outputs, program$outputs)
  tables <- list(
    periods = score_report(card, scores[[1]], scores[[2]], rows),
    columns = stack_tables(c(list(monitor_fields$columns), lapply(columns, `[[`, "columns"))),
    bins = stack_tables(c(list(monitor_fields$bins), lapply(columns, `[[`, "bins")))
  )
  has_rows <- tables$periods$n > 0
  tables <- lapply(tables, function(table) {
    table <- take_rows(table, order(ifelse(has_rows[table$period], table$period, NA), na.last = NA))
    table$period <- periods$labels[table$period]
    table
  })
  structure(tables, class = "prepline_monitor", outcome = format_outcome(card$recipe$outcome))
}

monitor_fields <- list(
  columns = new_table(
    period = integer(), column = "", psi = 0, drift = NA, shift = 0, missing = 0, unseen = 0,
    reversed = 0L
  ),
  bins = new_table(
    period = integer(), column = "", bin = "", n = 0, share = 0, training_share = 0, rate = 0,
    training_rate = 0, reversed = NA
  )
)

# One column against the card's record of training. The bound `table` gives each row's row of the
# card as `output`.
column_report <- function(column, output, card, table, rows) {
  at <- setdiff(which(card$table$column == column), 1)
  own <- take_rows(card$table, at)
  own[c("n", "share")] <- take_rows(card_applicants(card)[c("n", "share")], at)
  bin <- match(run_ops(table, output)$columns[[1]], at)
  drift <- measure_drift(rows, bin, own$n, training_unit(card))
  bins <- drift$bins
  by_period <- function(x) matrix(x, length(at))
  reversed <- lapply(split(bins, bins$period), function(x) {
    find_reversed(own$woe, x$known, x$events)
  })
  input <- prune_ops(card$recipe$program$ops, column)$inputs[[1]]
  is_missing <- vctrs::vec_detect_missing(table$columns[[input]])
  cases <- cbind(is_missing, is_unseen(table, output, input)) * rows$counts[, 1]
  shares <- sum_by_group(cases, rows$sample, length(rows$labels)) / drift$samples$n
  list(
    columns = new_table(
      period = drift$samples$period, column = column, psi = drift$samples$psi,
      drift = drift$samples$drift,
      shift = colSums((by_period(bins$share) - own$share) * own$points),
      missing = shares[, 1], unseen = shares[, 2], reversed = vapply(reversed, sum, 0L)
    ),
    bins = new_table(
      period = bins$period, column = column, bin = own$bin, n = bins$n, share = bins$share,
      training_share = own$share, rate = bins$rate, training_rate = own$rate,
      reversed = unlist(reversed)
    )
  )
}

score_report <- function(card, score, probability, rows) {
  applicants <- card_applicants(card)
  scores <- applicants$scores
  cuts <- band_starts(scores, 10)[-1]
  band <- function(score) findInterval(score, cuts) + 1
  baseline <- c(sum_by_group(cbind(scores$n), band(scores$lower), length(cuts) + 1))
  counts <- rows$counts
  totals <- cbind(counts, counts[, 1] * score, counts[, 2] * probability)
  totals <- sum_by_group(totals, rows$sample, length(rows$labels))
  gini <- vapply(split(seq_along(score), rows$sample), function(at) {
    grouped_gini(-score[at], counts[at, 3], counts[at, 2] - counts[at, 3])
  }, 0)
  mean_score <- totals[, 4] / totals[, 1]
  rlang::inject(new_table(
    !!!measure_drift(rows, band(score), baseline, training_unit(card))$samples,
    score = mean_score, shift = mean_score - sum(applicants$share * card$table$points),
    gini = or_else(gini, NA_real_), actual = or_else(totals[, 3] / totals[, 2], NA_real_),
    expected = or_else(totals[, 5] / totals[, 2], NA_real_)
  ))
}

# Which rows hold a level that the first lookup of `input` on the way to `output` did not know.
is_unseen <- function(table, output, input) {
  ops <- prune_ops(table$ops, output)$ops
  first <- Position(function(op) op$type == "lookup" && op$input == input, ops)
  if (is.na(first)) {
    return(FALSE)
  }
  keys <- ops[[first]]$keys
  flag <- op_lookup(input, keys, c(double(length(keys) + 1), 1))
  table$ops <- c(ops[seq_len(first - 1)], list(flag))
  run_ops(table, input)$columns[[1]] == 1
}

# The training rows' weight over their effective size, or NULL without sampling weights.
training_unit <- function(card) {
  outcome <- card$recipe$outcome
  if (!is.null(outcome$information)) {
    sum(outcome$weights / outcome$information) / sum(outcome$weights)
  }
}
