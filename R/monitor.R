most_periods <- 1000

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
monitor <- function(card, data, period = NULL, by = "month", weights = NULL) {
  check_card(card)
  check_data_frame(data)
  check_choice(by, c("year", "quarter", "month", "week", "day"))
  if (nrow(data) == 0) stop_prepline("empty", "{.arg data} has no rows to check.")
  columns <- conform_columns(data, card$recipe$inputs, "data")
  weights <- card_weights(card, data, rlang::enquo(weights))
  is_event <- card_events(card, data)
  is_training <- is_training_table(card$recipe, data)
  folds <- training_folds(card$recipe, data, columns, nrow(data), is_training)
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

# The periods' `labels`, in order, and each row's `number` among them.
row_periods <- function(quosure, data, by) {
  name <- rlang::as_label(quosure)
  if (rlang::quo_is_symbol(quosure) && !exists(name, rlang::quo_get_env(quosure))) {
    check_has_columns(names(data), name, "data")
  }
  period <- rlang::eval_tidy(quosure, as_columns(data)) %||% rep("all", nrow(data))
  if (rlang::is_string(period) && (nrow(data) > 1 || period %in% names(data))) {
    check_has_columns(names(data), period, "data")
    period <- .subset2(data, period)
  }
  if (inherits(period, "POSIXt")) period <- as.Date(as.POSIXlt(period))
  is_iso <- is.character(period) && all(grepl("^\\d{4}-\\d\\d-\\d\\d", stats::na.omit(period)))
  if (is_iso) period <- as.Date(period, "%Y-%m-%d")
  if (!is.atomic(period) || length(period) != nrow(data)) {
    stop_argument("period", "a column's name, or a value for each row", period)
  }
  if (inherits(period, "Date") && !all(is.na(period))) period <- as.Date(cut(period, by))
  labels <- sort(unique(period), method = "radix", na.last = TRUE)
  stop_past_limit(name, length(labels), most_periods, "periods", "Group them into longer ones.")
  list(labels = labels, number = match(period, labels))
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

#' @export
print.prepline_monitor <- function(x, ...) {
  writeLines(c("<prepline monitor>", paste("Outcome in training:", attr(x, "outcome"))))
  has_values <- !vapply(x$periods, function(field) all(is.na(field)), TRUE)
  print(x$periods[has_values], digits = 3, row.names = FALSE)
  alarms <- take_rows(x$columns, which(x$columns$drift | x$columns$reversed > 0))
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
  columns <- take_rows(x$columns, x$columns$column %in% shown)
  periods <- x$periods$period
  tiles <- new_table(
    period = factor(c(seq_along(periods), match(columns$period, periods))),
    row = factor(
      c(rep(1, length(periods)), 1 + match(columns$column, shown)), (1 + length(shown)):1
    ),
    psi = c(x$periods$psi, columns$psi), drift = c(x$periods$drift, columns$drift)
  )
  ggplot2::ggplot(tiles, ggplot2::aes(.data$period, .data$row)) +
    ggplot2::geom_tile(ggplot2::aes(fill = pmin(.data$psi, 0.25)), colour = "white") +
    ggplot2::geom_text(
      ggplot2::aes(label = ifelse(.data$drift, sprintf("%.2f", .data$psi), "")),
      size = 3
    ) +
    row_axis(c("Score", shown)) +
    ggplot2::scale_x_discrete(
      labels = function(i) shorten(paste(periods[as.integer(i)]), 20),
      guide = ggplot2::guide_axis(angle = 45, check.overlap = TRUE)
    ) +
    ggplot2::scale_fill_gradient(
      "PSI", low = "grey95", high = inks[["accent"]], limits = c(0, 0.25),
      breaks = c(0, 0.1, 0.25), labels = c("0", "0.1", "0.25+")
    ) +
    ggplot2::labs(x = NULL, y = NULL, caption = "Numbers mark drift beyond chance.") +
    plot_theme() +
    ggplot2::theme(panel.grid.major = ggplot2::element_blank())
}
