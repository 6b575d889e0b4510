#' Watch a scorecard for drift
#'
#' Compares rows, period by period, with the training rows as the card recorded them, so the
#' training data is not needed.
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
#' @param data The rows to check. The outcome may be absent, or missing in rows that are too young.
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
  check_card(card)
  check_data_frame(data)
  check_choice(by, period_units)
  if (nrow(data) == 0) stop_prepline("empty", "{.arg data} has no rows to check.")
  weights <- card_weights(card, data, rlang::enquo(weights))
  is_event <- card_events(card, data)
  is_training <- is_training_table(card$recipe, data)
  inputs <- input_table(card$recipe, data, is_training, tables = tables, arg = "data")
  columns <- inputs$columns
  folds <- inputs$folds
  periods <- row_periods(rlang::enquo(period), data, by)
  rows <- split(which(weights > 0), periods$number[weights > 0])
  reports <- Map(function(rows, number) {
    part <- lapply(columns, `[`, rows)
    table <- bound_table(part, length(rows), folds = if (!is.null(folds)) lapply(folds, `[`, rows))
    period_report(card, table, weights[rows], is_event[rows], number)
  }, rows, as.integer(names(rows)))
  tables <- lapply(rlang::set_names(c("periods", "columns", "bins")), function(name) {
    table <- stack_tables(lapply(reports, `[[`, name))
    table$period <- periods$labels[table$period]
    table
  })
  structure(tables, class = "prepline_monitor", outcome = format_outcome(card$recipe$outcome))
}

#' @rdname monitor
#' @param x The result of `monitor()`.
#' @param detail Which of its tables to give.
#' @param ... Not used.
#' @export
tidy.prepline_monitor <- function(x, detail = "columns", ...) {
  check_no_dots(...)
  check_choice(detail, names(x))
  x[[detail]]
}

monitor_heading <- function(x) {
  c(
    paste("<prepline monitor>", count_of(nrow(x$periods), "period")),
    paste("Outcome in training:", attr(x, "outcome"))
  )
}

monitor_tables <- function(x) {
  list(
    periods = Filter(function(field) !all(is.na(field)), x$periods),
    alarms = take_rows(x$columns, which(x$columns$drift | x$columns$reversed > 0))
  )
}

#' @export
print.prepline_monitor <- function(x, ...) {
  writeLines(monitor_heading(x))
  print(monitor_tables(x)$periods, digits = 3, row.names = FALSE)
  alarms <- monitor_tables(x)$alarms
  if (nrow(alarms) == 0) {
    writeLines("No column has drifted.")
  } else {
    writeLines("Columns that drifted or have reversed bins:")
    print(alarms, digits = 3, row.names = FALSE)
  }
  invisible(x)
}

#' @rdname monitor
#' @export
plot.prepline_monitor <- function(x, ...) {
  check_no_dots(...)
  worst <- unique(x$columns$column[order(-x$columns$psi)])
  shown <- utils::head(worst, most_bars)
  by_period <- function(field) {
    columns <- lapply(shown, function(column) x$columns[[field]][x$columns$column == column])
    do.call(cbind, c(list(x$periods[[field]]), columns))
  }
  psi <- by_period("psi")
  marks <- ifelse(by_period("drift"), sprintf("%.2f", psi), "")
  plot_grid(pmin(psi, 0.25), period_labels(x$periods$period), c("Score", shown)) +
    ggplot2::geom_text(label = c(marks), size = 3) +
    ggplot2::scale_fill_gradient(
      "PSI",
      low = "grey95", high = inks[["accent"]], limits = c(0, 0.25),
      breaks = c(0, 0.1, 0.25), labels = c("0", "0.1", "0.25+")
    ) +
    ggplot2::labs(caption = "Numbers mark drift beyond chance.")
}
