# Each bin's share of the rows as a bar, and its rate as a line on a second axis.
plot_bins <- function(table, outcome) {
  if (!is.null(table$class)) table$column <- paste0(table$column, "_", table$class)
  shown <- in_panels(table)
  shown$place <- factor(seq_len(nrow(shown)))
  is_range <- !is.na(shown$lower) & shown$lower < shown$upper
  is_category <- !stats::ave(!is.na(shown$lower), shown$column, FUN = any)
  shown$apart <- !is_range & !(is_category & !startsWith(shown$bin, "(missing)"))

  # A bin of a few rows must not flatten all the others.
  is_telling <- shown$n >= min(10, max(shown$n))
  span <- range(shown$rate[is_telling], if (outcome$type != "numeric") 0, na.rm = TRUE)
  shown$rate[shown$rate < span[[1]] | shown$rate > span[[2]]] <- NA
  stretch <- max(shown$share) / if (diff(span) > 0) diff(span) else 1
  shown$height <- (shown$rate - span[[1]]) * stretch
  rate_axis <- ggplot2::sec_axis(
    function(height) height / stretch + span[[1]],
    name = rate_title(outcome),
    labels = if (outcome$type == "numeric") ggplot2::waiver() else percent_labels
  )
  line <- take_rows(shown, !shown$apart & shown$n > 0 & !is.na(shown$rate))
  line <- take_rows(line, line$column %in% line$column[duplicated(line$column)])
  accent <- inks[["accent"]]
  ggplot2::ggplot(shown, ggplot2::aes(.data$place, .data$height, group = 1)) +
    ggplot2::geom_col(ggplot2::aes(y = .data$share), fill = inks[["muted"]]) +
    ggplot2::geom_line(data = line, colour = accent) +
    ggplot2::geom_point(colour = accent, na.rm = TRUE) +
    ggplot2::facet_wrap("panel", scales = "free_x") +
    ggplot2::scale_x_discrete(NULL, labels = function(i) shorten(shown$bin[as.integer(i)], 20)) +
    ggplot2::scale_y_continuous("Share of rows", labels = percent_labels, sec.axis = rate_axis) +
    ggplot2::labs(caption = attr(shown, "caption")) +
    plot_theme() +
    ggplot2::theme(
      axis.text.x = ggplot2::element_text(angle = 45, hjust = 1),
      axis.title.y.left = ggplot2::element_text(hjust = 1),
      axis.title.y.right = ggplot2::element_text(
        colour = accent, hjust = 0, margin = ggplot2::margin(l = 6)
      ),
      axis.text.y.right = ggplot2::element_text(colour = accent),
      panel.grid.major.x = ggplot2::element_blank(),
      plot.margin = ggplot2::margin(6, 6, 6, 30)
    )
}

plot_iv <- function(table) plot_columns(table, table$iv, "Information value")
