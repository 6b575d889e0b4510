is_calibrator <- function(x) inherits(x, "prepline_calibrator")

#' @rdname fit_calibrator
#' @param object,x A fitted calibrator.
#' @param newdata Scores, in the form that they had in training.
#' @param ... Not used.
#' @export
predict.prepline_calibrator <- function(object, newdata, ...) {
  check_no_dots(...)
  check_version(object)
  check_given(newdata)
  score <- calibrator_input(object, newdata)
  if (object$scale == "logit") check_probabilities(score, "newdata")
  columns <- if (is.matrix(score)) as_columns(matrix_table(score)) else list(score)
  table <- bound_table(rlang::set_names(columns, object$inputs), NROW(score), object$ops)
  result <- lapply(run_ops(table, object$outputs)$columns, function(x) replace(x, is.na(x), NA))
  if (is.matrix(score)) do.call(cbind, rlang::set_names(result, object$classes)) else result[[1]]
}

calibrator_input <- function(calibrator, score) {
  classes <- calibrator$classes
  if (length(calibrator$inputs) == 1) {
    is_blank <- is.logical(score) && all(is.na(score))
    if (is_by_class(score) || !(is.numeric(score) || is_blank)) {
      stop_argument("newdata", "a vector of scores", score)
    }
    return(as.double(score))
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
  check_version(x)
  x$table
}

#' @export
print.prepline_calibrator <- function(x, ...) {
  check_version(x)
  writeLines(calibrator_heading(x))
  print(utils::head(x$table, 12), digits = 4, row.names = FALSE)
  if (nrow(x$table) > 12) writeLines(paste("... and", nrow(x$table) - 12, "more"))
  invisible(x)
}

calibrator_heading <- function(x) {
  what <- if (length(x$inputs) > 1) {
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
  is_probability <- are_probabilities(x$range)
  ends <- if (is_probability) 0:1 else x$range
  grid <- seq(ends[[1]], ends[[2]], length.out = 501)
  size <- length(x$inputs)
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

calibrator_sql <- function(calibrator, from, dialect, keep, score) {
  size <- length(calibrator$inputs)
  score <- score %||% if (size == 1) "score" else calibrator$classes
  if (!is_name_set(score) || length(score) != size) {
    stop_argument("score", paste("the names of", count_of(size, "column")), score)
  }
  query <- new_query(from, dialect, character())
  inputs <- vapply(score, input_node, "", query = query, kind = "number")
  query$current <- rlang::set_names(inputs, calibrator$inputs)
  add_ops(query, calibrator$ops)
  names <- if (size == 1) "probability" else paste0("probability_", calibrator$classes)
  results <- rlang::set_names(column_nodes(query, calibrator$outputs), names)
  select_named(query, c(kept_nodes(query, keep), results))
}

validate_calibrator <- function(x) {
  require_fields(
    x, "the calibrator",
    version = function(x) isTRUE(x == format_version),
    method = one_of(names(calibration_maps), "shift"), scale = one_of("logit", "raw"),
    classes = function(x) is_name_set(x) && length(x) >= 2, n = is_finite_number,
    inputs = function(names) is_name_set(names) && length(names) %in% c(1, length(x$classes)),
    outputs = function(names) is_name_set(names) && length(names) == length(x$inputs),
    range = function(x) is.double(x) && length(x) == 2 && all(is.finite(x)),
    rate = function(rate) length(x$inputs) > 1 || is_finite_number(rate),
    table = function(x) is.data.frame(x) && is_table(x), ops = rlang::is_bare_list
  )
  validate_ops(x$ops, rlang::rep_named(x$inputs, "number"), NULL)
  if (!all(pluck_kinds(x$ops)[x$outputs] %in% "number")) {
    stop_damaged("its outputs do not match its operations")
  }
}
