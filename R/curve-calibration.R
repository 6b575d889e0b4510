#' Calibration curve
#'
#' Bins the predicted probabilities, and compares each bin's mean prediction with its observed event
#' rate. Bins are (a, b], with 0 in the first. Equal predictions stay together, and empty bins are
#' left out.
#'
#' @inheritParams metric_auc
#' @param prob Predicted probabilities of the event.
#' @param bins The number of bins.
#' @param method `"width"` for bins of equal width, or `"quantile"` for bins of about equal size.
#' @param level The confidence level of the Wilson interval for each rate.
#' @return A data frame with a row for each `bin`: its `lower` and `upper` ends, `n`, `events`, the
#'   mean `predicted` probability, and the `observed` rate with `conf_low` and `conf_high`. `plot()`
#'   draws it against the diagonal, as a ggplot.
#' @family metrics
#' @examples
#' model <- glm(case ~ spontaneous + induced + age, binomial, infert)
#' curve <- curve_calibration(infert$case, fitted(model), bins = 5, method = "quantile")
#' curve
#' plot(curve)
#' @export
curve_calibration <- function(truth, prob, bins = 10, method = "width", level = 0.95,
                              weights = NULL, event = NULL, na_rm = FALSE) {
  check_number(bins, min = 1, max = 10000, whole = TRUE)
  check_choice(method, c("width", "quantile"))
  check_number(level, min = 0, max = 0.999999)
  rows <- scored_rows(truth, prob, weights, event, na_rm)
  if (min(rows$score) < 0 || max(rows$score) > 1) {
    stop_prepline("argument", column = "prob", c(
      "{.arg prob} must lie from 0 to 1.",
      i = "For a {.fn glm}, predict with {.code type = \"response\"}."
    ))
  }
  cuts <- seq_len(bins - 1) / bins
  if (method == "quantile") {
    source <- memory_source(list2DF(rows["score"]), rows$weights)
    cuts <- source_quantile_cuts(source, "score", cuts)[[1]]
  }
  bin <- findInterval(rows$score, cuts, left.open = TRUE) + 1L
  sums <- sum_by_group(cbind(1, rows$is_event, rows$score) * (rows$weights %||% 1), bin)
  used <- which(sums[, 1] > 0)
  n <- sums[used, 1]
  observed <- sums[used, 2] / n
  interval <- wilson_interval(observed, n, level)
  curve <- new_table(
    bin = used, lower = c(0, cuts)[used], upper = c(cuts, 1)[used], n = n, events = sums[used, 2],
    predicted = sums[used, 3] / n, observed = observed,
    conf_low = interval$low, conf_high = interval$high
  )
  structure(curve, class = c("prepline_calibration", "data.frame"), event = rows$event)
}

wilson_interval <- function(rate, n, level) {
  z <- stats::qnorm((1 + level) / 2)
  middle <- (rate + z^2 / (2 * n)) / (1 + z^2 / n)
  half <- z * sqrt(rate * (1 - rate) / n + z^2 / (4 * n^2)) / (1 + z^2 / n)
  list(low = pmax(middle - half, 0), high = pmin(middle + half, 1))
}

#' @export
print.prepline_calibration <- function(x, ...) {
  writeLines(sprintf("Calibration of the event %s", attr(x, "event")))
  NextMethod()
}

#' @rdname curve_calibration
#' @param x A calibration curve.
#' @param ... Not used.
#' @export
plot.prepline_calibration <- function(x, ...) {
  check_no_dots(...)
  limits <- c(0, max(x$conf_high, x$predicted))
  ggplot2::ggplot(x, ggplot2::aes(.data$predicted, .data$observed)) +
    ggplot2::geom_abline(linetype = "dashed", colour = "grey50") +
    ggplot2::geom_linerange(
      ggplot2::aes(ymin = .data$conf_low, ymax = .data$conf_high),
      colour = inks[["muted"]], linewidth = 1
    ) +
    (if (nrow(x) > 1) ggplot2::geom_line(colour = inks[["main"]])) +
    ggplot2::geom_point(ggplot2::aes(size = .data$n), colour = inks[["main"]]) +
    ggplot2::scale_size_area("Rows", max_size = 4) +
    ggplot2::coord_equal(xlim = limits, ylim = limits) +
    ggplot2::labs(
      x = "Mean predicted probability",
      y = paste("Observed rate of", attr(x, "event") %||% "events")
    ) +
    plot_theme()
}
