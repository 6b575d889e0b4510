#' @rdname fit_calibrator
#' @param object,x A fitted calibrator.
#' @param newdata Scores, in the form that they had in training.
#' @param ... Not used.
#' @export
predict.prepline_calibrator <- function(object, newdata, ...) {
  check_no_dots(...)
  object <- current_fit(object)
  check_given(newdata)
  score <- calibrator_input(object, newdata)
  if (object$scale == "logit") check_probabilities(score, "newdata")
  table <- if (is.matrix(score)) matrix_table(score) else new_data_frame(list(score = score))
  names(table) <- names(object$program$inputs)
  result <- predict_scores(object$program, table, classes = object$classes)
  if (has_missing(result)) replace(result, is.na(result), NA) else result
}

calibrator_input <- function(calibrator, score) {
  classes <- calibrator$classes
  if (n_scores(calibrator) == 1) {
    is_blank <- is.logical(score) && all(is.na(score))
    if (is_by_class(score) || !(is.numeric(score) || is_blank)) {
      stop_argument("newdata", "a vector of scores", score)
    }
    return(as_numbers(score))
  }
  if (NCOL(score) != length(classes)) {
    stop_argument("newdata", paste("a matrix with", length(classes), "columns"), score)
  }
  score <- score_matrix(score, "newdata")
  if (is.null(colnames(score))) {
    return(score)
  }
  check_has_columns(colnames(score), classes, "newdata")
  score[, match(classes, colnames(score)), drop = FALSE]
}

#' @rdname fit_calibrator
#' @export
tidy.prepline_calibrator <- function(x, ...) {
  check_no_dots(...)
  current_fit(x)$table
}

#' @export
print.prepline_calibrator <- function(x, ...) {
  x <- current_fit(x)
  writeLines(calibrator_heading(x))
  print(utils::head(x$table, 12), digits = 4, row.names = FALSE)
  if (nrow(x$table) > 12) writeLines(paste("... and", nrow(x$table) - 12, "more"))
  invisible(x)
}

calibrator_heading <- function(x) {
  what <- if (n_scores(x) > 1) {
    paste(length(x$classes), "classes")
  } else {
    sprintf("event %s, at a rate of %s", x$classes[[2]], format_percent(x$rate))
  }
  takes <- if (x$scale == "logit") "probabilities" else "scores"
  sprintf("<prepline calibrator> %s on %s of %s; %s", x$method, takes, count_of(x$n, "row"), what)
}

#' @rdname fit_calibrator
#' @export
plot.prepline_calibrator <- function(x, ...) {
  check_no_dots(...)
  x <- current_fit(x)
  is_probability <- are_probabilities(x$range)
  ends <- if (is_probability) 0:1 else x$range
  grid <- seq(ends[[1]], ends[[2]], length.out = 501)
  size <- n_scores(x)
  curves <- if (size == 1) {
    list(new_table(score = grid, probability = predict(x, grid)))
  } else {
    lapply(utils::head(rlang::set_names(seq_len(size), x$classes), most_panels), function(k) {
      scores <- matrix(if (is_probability) (1 - grid) / (size - 1) else mean(ends), 501, size)
      scores[, k] <- grid
      new_table(score = grid, probability = predict(x, scores)[, k])
    })
  }
  table <- stack_models(curves)
  table$model <- model_factor(table)
  ggplot2::ggplot(table, ggplot2::aes(.data$score, .data$probability, colour = .data$model)) +
    ggplot2::geom_line(linewidth = 0.8) +
    (if (is_probability) ggplot2::geom_abline(linetype = "dashed", colour = "grey50")) +
    model_colours(table$model) +
    ggplot2::labs(
      x = "Score", y = "Calibrated probability",
      caption = if (size > 1) "Each class while the others' scores are equal."
    ) +
    plot_theme()
}
