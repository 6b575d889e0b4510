# The report's sections that set samples side by side.

performance_section <- function(samples) {
  is_binary <- identical(samples$outcome$type, "binary")
  crossed <- crossed_list(samples)
  rows <- Filter(function(x) length(unique(x$truth)) > 1, c(samples$rows, crossed))
  if (length(rows) == 0) {
    return(NULL)
  }
  unjudged <- setdiff(samples$labels, names(rows))
  too_few <- paste0("Too few outcomes are known to judge ", list_some(unjudged, 10), ".")
  flatter <- "Figures from training rows flatter the fit; the column source says which they are."
  notes <- c(samples$note, flatter, if (length(unjudged) > 0) too_few)
  by_sample <- function(f, ...) {
    lapply(rows, function(x) f(x$truth, x$score, weights = x$weights, ...))
  }
  figures <- lapply(by_sample(metric_all), function(x) rlang::set_names(x$value, x$metric))
  figure <- function(name) vapply(figures, `[`, 0, name, USE.NAMES = FALSE)
  table <- new_table(sample = names(rows), n = vapply(rows, function(x) sum(x$weights), 0))
  source <- pluck_all(rows, "source", "")
  if (!is_binary) {
    usual <- c("rmse", "mae", "r_squared", "auc", "log_loss", "accuracy")
    shown <- intersect(usual, names(figures[[1]]))
    figures <- c(lapply(rlang::set_names(shown), figure), list(source = source))
    return(list(notes, new_data_frame(c(table, figures))))
  }
  intervals <- stack_tables(by_sample(test_auc))
  table[c("gini", "gini_low", "gini_high", "ks", "brier")] <- list(
    figure("gini"), 2 * intervals$conf_low - 1, 2 * intervals$conf_high - 1, figure("ks"),
    figure("brier")
  )
  table$actual <- vapply(rows, function(x) row_mean(as.integer(x$truth) - 1, x$weights), 0)
  table$expected <- vapply(rows, function(x) row_mean(x$score, x$weights), 0)
  table$source <- source
  if (!samples$has_scale) table[c("brier", "expected")] <- NULL
  pictured <- function(curves) plot(joined_curves(utils::tail(curves, 8)))
  list(
    c(
      notes, "The intervals are at 95%.",
      if (length(rows) > 8) "The curves show the last eight samples."
    ),
    table, `Gains: the event rate among the safest rows with an outcome` = gains_by_source(samples),
    Gini = plot_ginis(table), ROC = pictured(by_sample(curve_roc)),
    KS = pictured(by_sample(curve_ks)),
    Calibration = if (samples$has_scale) pictured(by_sample(curve_calibration, method = "quantile"))
  )
}

crossed_list <- function(samples) {
  if (!is.null(samples$crossed[["rows"]])) {
    rlang::set_names(samples$crossed["rows"], samples$crossed$name)
  }
}

# Equal scores are taken in proportion, so that every table is cut at the same shares.
gains_by_source <- function(samples) {
  wholes <- lapply(unname(samples$parts), function(part) scored_samples(part, part$whole))
  wholes <- unlist(wholes, recursive = FALSE)
  names(wholes) <- sprintf("%s (%s)", names(wholes), pluck_all(wholes, "source", ""))
  rows <- Filter(function(x) length(x$truth) > 0, append(wholes, crossed_list(samples), 1))
  shares <- 1:10 / 10
  rates <- lapply(rows, function(x) {
    sums <- rowsum(cbind(x$weights, x$weights * (as.integer(x$truth) - 1)), x$score)
    n <- shares * sum(sums[, 1])
    stats::approx(c(0, cumsum(sums[, 1])), c(0, cumsum(sums[, 2])), n, rule = 2)$y / n
  })
  new_data_frame(c(list(`share taken` = format_percent(shares)), rates))
}

# Curves of different rows, as the curves of several models.
joined_curves <- function(curves) {
  joined <- stack_models(lapply(curves, function(curve) new_data_frame(as_columns(curve))))
  kept <- attributes(curves[[1]])
  if (!is.null(kept$histogram)) kept$histogram <- stack_models(lapply(curves, attr, "histogram"))
  attributes(joined) <- utils::modifyList(kept, attributes(joined)[c("names", "row.names")])
  joined
}

plot_ginis <- function(table) {
  table$row <- row_positions(table)
  mapping <- ggplot2::aes(.data$gini, .data$row, xmin = .data$gini_low, xmax = .data$gini_high)
  plot <- ggplot2::ggplot(table, mapping) +
    ggplot2::geom_linerange(colour = inks[["main"]], na.rm = TRUE) +
    ggplot2::geom_point(colour = inks[["main"]], size = 2.5) +
    row_axis(table$sample) +
    ggplot2::expand_limits(x = 0:1) +
    ggplot2::labs(x = "Gini", y = NULL) +
    plot_theme()
  structure(plot, inches = c(7, 0.8 + 0.3 * nrow(table)))
}

stability_section <- function(samples) {
  if (NROW(samples$columns) == 0) {
    return(NULL)
  }
  columns <- samples$columns
  bins <- samples$bins
  # A small sample has a high PSI by chance.
  size <- stats::ave(bins$n, bins$period, FUN = max)[match(columns$period, bins$period)]
  worst <- unique(columns$column[order(!columns$drift, -columns$psi * pmin(size, 1000))])
  psi <- side_by_side(columns, "column", c(` ` = "psi"), samples$labels)
  drifted <- function(column) toString(columns$period[columns$column == column & columns$drift])
  psi$drift <- vapply(psi$column, drifted, "")
  bins <- take_rows(bins, stats::ave(bins$n, bins$column, bins$bin, FUN = sum) > 0)
  bins <- take_rows(bins, order(match(bins$column, worst)))
  fields <- c(share = "share", rate = "rate"[!all(is.na(bins$rate))])
  by_column <- lapply(split(bins, factor(bins$column, worst)), function(bins) {
    table <- side_by_side(bins, "bin", fields, samples$labels)
    list(with_bars(table, names(table)[-1]))
  })
  if (!is.null(samples$psi)) names(samples$psi)[[1]] <- "sample"
  highest <- tapply(columns$psi, factor(columns$column, worst), max)
  c(
    list(
      sprintf(
        "PSI is against %s. Drift is a PSI of at least %s that is too large for chance.",
        samples$baseline, samples$limits$psi
      ),
      `PSI of the score` = samples$psi,
      `PSI of each column, the least stable first` = take_rows(psi, match(worst, psi$column))
    ),
    `The bins' rates` = if ("rate" %in% fields) bin_pictures(bins, plot_rates, samples),
    list(`Each column's bins` = "Open a column to see its shares and rates."),
    folded_columns(by_column, sprintf("%s: PSI up to %.3f", worst, highest))
  )
}

# A row for each value of `key`, and a column for each of `fields` and sample.
side_by_side <- function(table, key, fields, labels) {
  keys <- unique(table[[key]])
  cells <- lapply(fields, function(field) {
    lapply(labels, function(label) {
      own <- table$period == label
      table[[field]][own][match(keys, table[[key]][own])]
    })
  })
  cells <- unlist(unname(cells), recursive = FALSE)
  names(cells) <- trimws(paste(rep(names(fields), each = length(labels)), labels))
  new_data_frame(c(rlang::set_names(list(keys), key), cells))
}

plot_rates <- function(bins, samples) {
  is_shown <- bins$period %in% utils::tail(samples$labels, 8) & !is.na(bins$rate)
  shown <- in_panels(take_rows(bins, is_shown))
  key <- paste(shown$column, shown$bin, sep = "\x1f")
  shown$place <- factor(match(key, key))
  shown$model <- factor(shown$period, intersect(samples$labels, shown$period))
  mapping <- ggplot2::aes(.data$place, .data$rate, colour = .data$model, group = .data$model)
  dodge <- ggplot2::position_dodge(0.5)
  ggplot2::ggplot(shown, mapping) +
    ggplot2::geom_point(ggplot2::aes(size = .data$share), position = dodge, alpha = 0.85) +
    ggplot2::scale_size(range = c(1.2, 4), guide = "none") +
    ggplot2::scale_x_discrete(NULL, labels = function(i) shorten(shown$bin[as.integer(i)], 20)) +
    model_colours(shown$model) +
    ggplot2::labs(y = rate_title(samples$outcome)) +
    plot_theme() +
    ggplot2::theme(
      axis.text.x = ggplot2::element_text(angle = 45, hjust = 1),
      plot.margin = ggplot2::margin(6, 6, 6, 30)
    )
}
