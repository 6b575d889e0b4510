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
    if (!is.null(attr(x, "outcome"))) paste("Outcome in training:", attr(x, "outcome")),
    calibration_alarm(x)
  )
}

without_blanks <- function(table) {
  if (nrow(table) == 0) table else Filter(function(field) !all(is.na(field)), table)
}

calibration_alarm <- function(x) {
  periods <- period_labels(x$periods$period)[which(x$periods$miscalibrated)]
  if (length(periods) > 0) paste("The predictions miss the outcomes in:", list_some(periods, 10))
}

monitor_tables <- function(x) {
  list(
    periods = without_blanks(x$periods),
    alarms = without_blanks(take_rows(
      x$columns, which(x$columns$drift | x$columns$reversed > 0 | !is.na(x$columns$new_values))
    ))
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
    writeLines("Columns that drifted, or have reversed bins or new values:")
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
  has_score <- !all(is.na(x$periods$psi))
  by_period <- function(field) {
    columns <- lapply(shown, function(column) x$columns[[field]][x$columns$column == column])
    do.call(cbind, c(list(x$periods[[field]])[has_score], columns))
  }
  psi <- by_period("psi")
  marks <- ifelse(by_period("drift"), sprintf("%.2f", psi), "")
  plot_grid(pmin(psi, 0.25), period_labels(x$periods$period), c("Score"[has_score], shown)) +
    ggplot2::geom_text(label = c(marks), size = 3) +
    ggplot2::scale_fill_gradient(
      "PSI",
      low = "grey95", high = inks[["accent"]], limits = c(0, 0.25),
      breaks = c(0, 0.1, 0.25), labels = c("0", "0.1", "0.25+")
    ) +
    ggplot2::labs(caption = "Numbers mark drift beyond chance.")
}
