#' @rdname curve_roc
#' @param x A curve.
#' @param ... Not used.
#' @export
plot.prepline_curve <- function(x, ...) {
  check_no_dots(...)
  kind <- attr(x, "kind")
  style <- if (kind != "lorenz") {
    ranking_curves[[kind]]
  } else {
    titles <- c(share = "Share of rows, from the smallest", held = "Share of the total")
    list(titles = titles, guide = ranking_curves$roc$guide)
  }
  axes <- names(style$titles)
  x$model <- model_factor(x)
  shown <- x[thinned_rows(x$model), ]
  is_square <- !kind %in% c("ks", "lift")
  guide <- if (!is.null(style$guide)) style$guide(attr(x, "rate"))
  mapping <- ggplot2::aes(.data[[axes[[1]]]], .data[[axes[[2]]]], colour = .data$model)
  ggplot2::ggplot(shown, mapping) +
    curve_layers(kind, x) +
    (if (!is.null(guide)) dashed_path(guide[[1]], guide[[2]])) +
    model_colours(x$model) +
    (if (is_square) ggplot2::coord_equal(xlim = 0:1, ylim = 0:1)) +
    ggplot2::labs(x = style$titles[[1]], y = style$titles[[2]], subtitle = curve_subtitle(x)) +
    plot_theme()
}

curve_layers <- function(kind, x) {
  if (kind == "precision_recall") {
    return(ggplot2::geom_step(direction = "vh", linewidth = 0.8))
  }
  if (kind != "ks") {
    return(ggplot2::geom_path(linewidth = 0.8))
  }
  widest <- x[order(-abs(x$gap)), ]
  list(
    ggplot2::geom_step(ggplot2::aes(linetype = "Events"), linewidth = 0.8),
    ggplot2::geom_step(ggplot2::aes(y = .data$fpr, linetype = "Non-events"), linewidth = 0.8),
    ggplot2::geom_linerange(
      ggplot2::aes(ymin = .data$fpr, ymax = .data$tpr), widest[!duplicated(widest$model), ],
      linewidth = 1.5, alpha = 0.5, show.legend = FALSE
    ),
    ggplot2::guides(linetype = ggplot2::guide_legend(NULL, order = 1))
  )
}

dashed_path <- function(x, y) {
  line <- new_table(x = x, y = y)
  ggplot2::annotate("path", x = line$x, y = line$y, linetype = "dashed", colour = "grey50")
}

curve_subtitle <- function(x) {
  if (!is.null(attr(x, "gini"))) {
    sprintf("Gini coefficient %.3f", attr(x, "gini"))
  } else if (attr(x, "kind") == "ks") {
    widest <- tapply(abs(x$gap), x$model, max)
    sprintf("Event: %s. KS %s", attr(x, "event"), toString(sprintf("%.3f", widest)))
  } else {
    paste("Event:", attr(x, "event"))
  }
}
