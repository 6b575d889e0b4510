#' See what a model learned
#'
#' For a fit of [fit_model()] with a built-in model. `tidy()` gives a row for each coefficient: its
#' `term`, `column` and `level`; the `estimate`, in the units of the prepared column and outcome;
#' and the `effect` of one standard deviation, by which terms can be compared. A level is measured
#' against its column's commonest. With several classes there is a set of rows for each `class`.
#'
#' With `step` or `detail`, `tidy()` and `plot()` show the recipe's steps instead, for any model.
#'
#' @param x,object The result of [fit_model()].
#' @inheritParams tidy.prepline_recipe
#' @return `tidy()` returns a data frame, and `plot()` a ggplot of the largest effects. `coef()`
#'   returns the estimates by name, as a matrix with a row for each class if there are several.
#' @family resampling
#' @examples
#' model <- fit_model(mpg ~ wt + hp, mtcars)
#' tidy(model)
#' coef(model)
#' plot(model)
#' @export
tidy.prepline_model <- function(x, step = NULL, ..., detail = NULL) {
  check_no_dots(...)
  x <- current_fit(x)
  if (is.null(c(step, detail))) model_terms(x, "tidy") else tidy(x$recipe, step, detail = detail)
}

model_terms <- function(fit, caller) {
  check_built_in(fit, caller)
  fit$terms
}

#' @rdname tidy.prepline_model
#' @export
coef.prepline_model <- function(object, ...) {
  terms <- model_terms(current_fit(object), "coef")
  estimates <- rlang::set_names(terms$estimate, terms$term)
  class <- terms[["class"]]
  if (is.null(class)) estimates else do.call(rbind, split(estimates, factor(class, unique(class))))
}

#' @rdname tidy.prepline_model
#' @export
plot.prepline_model <- function(x, step = NULL, ..., columns = NULL, detail = NULL) {
  check_no_dots(...)
  x <- current_fit(x)
  if (!is.null(step)) {
    return(plot(x$recipe, step, columns = !!rlang::enquo(columns), detail = detail))
  }
  terms <- model_terms(x, "plot")
  columns <- column_names(rlang::enquo(columns), terms$column)
  check_has_columns(terms$column, columns, "the model")
  terms <- take_rows(terms, terms$column %in% (columns %||% stats::na.omit(terms$column)))
  if (nrow(terms) == 0) stop_prepline("empty", "The model has no columns to draw.")
  labels <- paste0(terms$column, ifelse(is.na(terms$level), "", paste(" =", terms$level)))
  if (!is.null(terms[["class"]])) labels <- paste0(terms$class, ": ", labels)
  title <- paste("Effect of one standard deviation", if (!is.null(x$classes)) "on the log odds")
  plot_columns(
    list(column = labels), abs(terms$effect), title, terms$effect < 0, c("Raises", "Lowers")
  )
}

#' @export
print.prepline_model <- function(x, ...) {
  fit <- current_fit(x)
  calibration <- if (!is.null(fit[["calibrator"]])) {
    sprintf("Calibrated by %s, on out-of-fold predictions", fit$calibrator$method)
  }
  writeLines(c(recipe_heading(fit$recipe, "model"), format_steps(fit$recipe), calibration))
  invisible(x)
}
