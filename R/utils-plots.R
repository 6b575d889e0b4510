# What the package's plots share.

inks <- c(main = "#1F5C99", accent = "#D1600A", muted = "#B9C4CF")

most_panels <- 12

most_bars <- 30

plot_theme <- function() {
  ggplot2::theme_minimal() + ggplot2::theme(
    panel.grid.minor = ggplot2::element_blank(),
    strip.text = ggplot2::element_text(face = "bold", hjust = 0),
    panel.spacing.x = ggplot2::unit(18, "pt"),
    plot.margin = ggplot2::margin(6, 14, 6, 6),
    plot.title.position = "plot",
    legend.position = "bottom",
    legend.box = "vertical",
    legend.spacing = ggplot2::unit(0, "pt")
  )
}

percent_labels <- function(x) ifelse(is.na(x), NA, format_percent(x))

# 25k and 1.5M, which leave room on an axis.
short_labels <- function(x) {
  size <- max(abs(x), 0, na.rm = TRUE)
  step <- findInterval(size, c(1e4, 1e6, 1e9))
  labels <- paste0(format_number(signif(x / 1000^step, 10)), c("", "k", "M", "B")[[step + 1]])
  ifelse(x %in% 0, "0", labels)
}

# A position for each row, from the top down. Labels may repeat, so they cannot be the positions.
row_axis <- function(labels, width = 30) {
  ggplot2::scale_y_discrete(labels = function(row) shorten(labels[as.integer(row)], width))
}

row_positions <- function(table) factor(seq_len(nrow(table)), rev(seq_len(nrow(table))))

# Keeps the rows of the first few columns, and adds their `panel`.
in_panels <- function(table) {
  columns <- unique(table$column)
  shown <- utils::head(columns, most_panels)
  table <- take_rows(table, table$column %in% shown)
  table$panel <- factor(table$column, shown, make.unique(shorten(shown, 40)))
  note <- "The first %d of %d columns; choose others with `columns`."
  caption <- if (length(columns) > most_panels) sprintf(note, most_panels, length(columns))
  structure(table, caption = caption)
}

marked_fill <- function(labels, aesthetic = "fill") {
  ggplot2::scale_fill_manual(
    NULL,
    values = c(`FALSE` = inks[["main"]], `TRUE` = inks[["accent"]]), aesthetics = aesthetic,
    labels = function(key) labels[1 + as.logical(key)],
    guide = if (is.null(labels)) "none" else "legend"
  )
}

# A bar for each column, the longest first, with a line of two standard errors each way.
plot_columns <- function(table, value, title, marked = FALSE, legend = NULL, error = NA) {
  table <- new_table(
    column = table$column, value = ifelse(is.na(value), 0, value), marked = marked,
    margin = 2 * as.double(error)
  )
  shown <- take_rows(table, utils::head(order(-table$value), most_bars))
  shown$row <- row_positions(shown)
  caption <- if (nrow(table) > most_bars) {
    sprintf("The top %d of %d columns.", most_bars, nrow(table))
  }
  ggplot2::ggplot(shown, ggplot2::aes(.data$value, .data$row, fill = .data$marked)) +
    ggplot2::geom_col(orientation = "y") +
    (if (!all(is.na(error))) {
      ends <- ggplot2::aes(xmin = .data$value - .data$margin, xmax = .data$value + .data$margin)
      ggplot2::geom_linerange(ends, orientation = "y", show.legend = FALSE, na.rm = TRUE)
    }) +
    row_axis(shown$column) +
    marked_fill(legend) +
    ggplot2::labs(x = title, y = NULL, caption = caption) +
    plot_theme()
}

# A panel for each column, with a point for each of its largest levels, in the table's order.
plot_levels <- function(table, value, title, group = NULL) {
  table <- new_table(
    column = table$column, level = table$level, n = table$n, value = value, group = group %||% ""
  )
  rank <- stats::ave(-table$n, table$column, FUN = function(n) rank(n, ties.method = "first"))
  shown <- in_panels(take_rows(table, rank <= 20))
  shown$row <- row_positions(shown)
  shown$group <- factor(shown$group)
  caption <- c(
    attr(shown, "caption"), if (any(rank > 20)) "The 20 largest levels of each column.",
    "Larger points have more rows."
  )
  ggplot2::ggplot(shown, ggplot2::aes(.data$value, .data$row, colour = .data$group)) +
    ggplot2::geom_point(ggplot2::aes(size = .data$n), na.rm = TRUE) +
    ggplot2::facet_wrap("panel", scales = "free_y") +
    row_axis(ifelse(is.na(shown$level), "(missing)", shown$level)) +
    ggplot2::scale_size(range = c(1, 4), guide = "none") +
    model_colours(shown$group) +
    ggplot2::labs(x = title, y = NULL, caption = paste(caption, collapse = " ")) +
    plot_theme()
}

# A tile for each cell of a matrix, whose rows run across and whose columns run down.
plot_grid <- function(values, across, down) {
  tiles <- new_table(
    x = factor(c(row(values))), y = factor(c(col(values)), rev(seq_along(down))), value = c(values)
  )
  ticks <- unique(round(seq(1, length(across), length.out = min(length(across), most_bars))))
  labels <- shorten(across[ticks], 20)
  angle <- if (max(nchar(labels), 0, na.rm = TRUE) * length(labels) > 50) list(angle = 45)
  ggplot2::ggplot(tiles, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_tile(ggplot2::aes(fill = .data$value), colour = "white") +
    row_axis(down) +
    ggplot2::scale_x_discrete(
      breaks = ticks, labels = labels, guide = rlang::inject(ggplot2::guide_axis(!!!angle))
    ) +
    ggplot2::labs(x = NULL, y = NULL) +
    plot_theme() +
    ggplot2::theme(panel.grid.major = ggplot2::element_blank())
}

rate_title <- function(outcome) {
  if (outcome$type == "numeric") paste("Mean of", outcome$column) else "Event rate"
}

most_drawn_points <- 2000

# Evenly spaced rows of each model, with its first and last.
thinned_rows <- function(model) {
  unlist(lapply(split(seq_along(model), model), function(rows) {
    rows[round(seq(1, length(rows), length.out = min(length(rows), most_drawn_points)))]
  }), use.names = FALSE)
}

model_factor <- function(table) {
  model <- table[["model"]] %||% rep("", nrow(table))
  factor(model, unique(model))
}

model_colours <- function(model) {
  colours <- c(inks[c("main", "accent")], "#2E8B57", "#8E5BA8", "#B8A000", "#555555")
  size <- nlevels(model)
  ggplot2::scale_colour_manual(
    NULL,
    values = if (size <= 6) unname(colours) else grDevices::hcl.colors(size, "Dark 3"),
    aesthetics = c("colour", "fill"),
    guide = if (size > 1) ggplot2::guide_legend(ncol = 4, byrow = TRUE) else "none"
  )
}
