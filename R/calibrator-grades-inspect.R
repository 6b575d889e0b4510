#' @rdname fit_grades
#' @param object,x A fitted master scale.
#' @param newdata Probabilities of the event. A missing one gives `NA`.
#' @param type `"grade"`, or `"prob"` for the grade's probability.
#' @param ... Not used.
#' @export
predict.prepline_grades <- function(object, newdata, type = "grade", ...) {
  check_no_dots(...)
  check_choice(type, c("grade", "prob"))
  check_given(newdata)
  if (!is.numeric(newdata) || is_by_class(newdata)) {
    stop_argument("newdata", "a vector of probabilities", newdata)
  }
  probability <- as_numbers(newdata)
  check_probabilities(probability, "newdata")
  result <- predict_program(current_fit(object)$program, new_table(probability = probability))
  result[[if (type == "grade") "grade" else "grade_probability"]]
}

#' @rdname fit_grades
#' @export
tidy.prepline_grades <- function(x, ...) {
  check_no_dots(...)
  current_fit(x)$table
}

grades_heading <- function(x) {
  table <- x$table
  used <- take_rows(table, table$n > 0)
  listed <- function(grades) if (length(grades) > 0) list_some(grades) else "none"
  c(
    sprintf(
      "<prepline master scale> %s on %s; event %s",
      count_of(nrow(table), "grade"), count_of(sum(table$n), "row"), x$classes[[2]]
    ),
    sprintf(
      "Concentration: Herfindahl index %.3f (%.3f if even); the fullest grade holds %s",
      x$herfindahl, 1 / nrow(table), format_percent(max(table$share))
    ),
    paste("Probability too low, by the Jeffreys test:", listed(used$grade[used$rejected])),
    paste("Lower rate than the grade before:", listed(used$grade[-1][diff(used$observed) < 0]))
  )
}

grades_overview <- function(x) {
  x$table[c("grade", "upper", "probability", "n", "share", "observed", "p_adjusted")]
}

#' @export
print.prepline_grades <- function(x, ...) {
  x <- current_fit(x)
  writeLines(grades_heading(x))
  print(grades_overview(x), digits = 3, row.names = FALSE)
  invisible(x)
}

#' @rdname fit_grades
#' @export
plot.prepline_grades <- function(x, ...) {
  check_no_dots(...)
  table <- current_fit(x)$table
  table$row <- row_positions(table)
  observed <- ggplot2::aes(.data$observed, colour = .data$rejected)
  ggplot2::ggplot(table, ggplot2::aes(.data$probability, .data$row)) +
    ggplot2::geom_col(orientation = "y", fill = inks[["muted"]]) +
    ggplot2::geom_point(observed, take_rows(table, table$n > 0), size = 3) +
    row_axis(sprintf("%s (%s)", shorten(table$grade, 20), format_percent(table$share))) +
    marked_fill(c("Observed", "Observed, and too high for chance"), "colour") +
    ggplot2::scale_x_continuous("Event rate", labels = percent_labels) +
    ggplot2::labs(
      y = "Grade (share of the rows)", caption = "Bars are the grades' probabilities."
    ) +
    plot_theme()
}
