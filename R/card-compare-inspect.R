#' @rdname compare_cards
#' @param x The result of `compare_cards()`.
#' @param detail Which of its tables to give.
#' @param ... Not used.
#' @export
tidy.prepline_comparison <- function(x, detail = "test", ...) {
  check_no_dots(...)
  check_choice(detail, names(x))
  x[[detail]]
}

overlap_notes <- c(
  training = "These are the %s card's training rows, which flatter it.",
  reference = "These are the %s card's reference rows, which flatter it if it was built on them.",
  `could hold training` = "The %s card's training rows may be among these, and would flatter it.",
  other = "This is not the %s card's training table.",
  unknown = "It is not known whether the %s card was built on these rows."
)

comparison_verdict <- function(x) {
  gap <- take_rows(x$test, 3)
  words <- if (!isTRUE(gap$p_value < 0.05)) {
    "Neither card clearly ranks better"
  } else {
    paste("The", if (gap$estimate > 0) "new" else "old", "card ranks better")
  }
  sprintf(
    "%s.\nNew AUC less old: %+.3f (95%% interval %+.3f to %+.3f, p %s)",
    words, gap$estimate, gap$conf_low, gap$conf_high,
    if (isTRUE(gap$p_value < 0.001)) "< 0.001" else sprintf("= %.2g", gap$p_value)
  )
}

comparison_rows <- function(x) sprintf(overlap_notes[x$cards$rows], x$cards$card)

#' @export
print.prepline_comparison <- function(x, ...) {
  percent <- function(x) ifelse(is.na(x), "", format_percent(x))
  group <- attr(x, "group")
  writeLines(c(
    paste0(
      "<prepline comparison> on ", count_of(attr(x, "n_rows"), "row"),
      if (length(group) > 0) paste(", grouped by", group)
    ),
    comparison_rows(x), comparison_verdict(x), ""
  ))
  cards <- x$cards
  cutoff <- if (attr(x, "by") == "probability") "probability <= %.4g" else "points >= %.6g"
  print(row.names = FALSE, new_table(
    card = cards$card, auc = round(x$test$estimate[2:1], 3),
    approves = sprintf(cutoff, cards$cutoff),
    approval_rate = percent(cards$approval_rate), bad_rate = percent(cards$bad_rate)
  ))
  swaps <- x$swaps
  writeLines("")
  print(row.names = FALSE, new_table(
    approved_by = c("both", "old only (swapped out)", "new only (swapped in)", "neither"),
    n = format_count(swaps$n), known = if (any(swaps$known != swaps$n)) format_count(swaps$known),
    events = format_count(swaps$events), rate = percent(swaps$rate)
  ))
  invisible(x)
}

#' @rdname compare_cards
#' @export
plot.prepline_comparison <- function(x, ...) {
  check_no_dots(...)
  labels <- sprintf("%s (AUC %.3f)", c("Old", "New"), x$test$estimate[2:1])
  named <- function(table) replace(table, "card", list(factor(table$card, x$cards$card, labels)))
  curve <- named(x$curve)
  ggplot2::ggplot(curve, ggplot2::aes(.data$approval_rate, .data$bad_rate, colour = .data$card)) +
    ggplot2::geom_line(na.rm = TRUE) +
    ggplot2::geom_point(data = named(x$cards), size = 3, na.rm = TRUE) +
    model_colours(curve$card) +
    ggplot2::scale_x_continuous("Approval rate", labels = percent_labels) +
    ggplot2::scale_y_continuous("Bad rate of the approved", labels = percent_labels) +
    ggplot2::labs(
      caption = paste(c("Dots mark the cut-offs.", comparison_rows(x)), collapse = "\n")
    ) +
    plot_theme()
}
