#' @rdname curve_calibration
#' @param x A calibration curve.
#' @param ... Not used.
#' @export
plot.prepline_calibration <- function(x, ...) {
  check_no_dots(...)
  band <- attr(x, "band")
  bars <- attr(x, "histogram")
  top <- max(x$predicted, bars$upper, if (is.null(band)) x$conf_high else c(x$observed, band$high))
  x$model <- model_factor(x)
  ggplot2::ggplot(x, ggplot2::aes(colour = .data$model)) +
    (if (is.null(band)) binned_layers(x) else corp_layers(x, band)) +
    dashed_path(c(0, top), c(0, top)) +
    (if (!is.null(bars)) histogram_layer(bars, 0.15 * top)) +
    model_colours(x$model) +
    ggplot2::scale_y_continuous(breaks = pretty(c(0, top))) +
    ggplot2::coord_equal() +
    ggplot2::labs(
      x = "Predicted probability", y = paste("Observed rate of", attr(x, "event") %||% "events"),
      caption = paste0(
        if (!is.null(band)) "The band holds a calibrated model. ", "Bars count the predictions."
      )
    ) +
    plot_theme()
}

binned_layers <- function(x) {
  points <- ggplot2::aes(.data$predicted, .data$observed)
  list(
    ggplot2::geom_linerange(
      ggplot2::aes(.data$predicted, ymin = .data$conf_low, ymax = .data$conf_high),
      alpha = 0.3, linewidth = 1
    ),
    if (anyDuplicated(x$model)) ggplot2::geom_line(points),
    ggplot2::geom_point(ggplot2::aes(.data$predicted, .data$observed, size = .data$n)),
    ggplot2::scale_size_area(max_size = 4, guide = "none")
  )
}

corp_layers <- function(x, band) {
  band$model <- model_factor(band)
  path <- new_table(
    model = rep(x$model, each = 2), predicted = c(rbind(x$lower, x$upper)),
    observed = rep(x$observed, each = 2)
  )
  list(
    ggplot2::geom_ribbon(
      ggplot2::aes(.data$predicted, ymin = .data$low, ymax = .data$high, fill = .data$model), band,
      alpha = 0.15, colour = NA
    ),
    ggplot2::geom_path(ggplot2::aes(.data$predicted, .data$observed), path, linewidth = 0.8)
  )
}

# The bars stand under the curve's square.
histogram_layer <- function(bars, height) {
  bars$model <- model_factor(bars)
  bars$base <- -1.2 * height
  bars$top <- bars$base + height * bars$share / max(bars$share)
  shape <- ggplot2::aes(
    xmin = .data$lower, xmax = .data$upper, ymin = .data$base, ymax = .data$top, fill = .data$model
  )
  ggplot2::geom_rect(shape, bars, alpha = 0.45, colour = NA)
}
