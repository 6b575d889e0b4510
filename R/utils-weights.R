# Weights, from the argument `weights`; ?sampling_weights tells their two sorts apart.

# The weights' `values`, the `column` that they are, if any, and the columns that they come `from`.
read_weights <- function(quosure, data) {
  given <- row_values(quosure, data)
  if (is.null(given$values)) {
    return(list())
  }
  code <- rlang::quo_get_expr(quosure)
  named <- given$column %||% intersect(c(all.vars(code), literal_names(code)), names(data))
  is_given <- function(x) {
    is.numeric(x) && is.numeric(given$values) &&
      identical(plain_weights(x), plain_weights(given$values))
  }
  column <- Find(function(name) is_given(column_of(data, name)), named)
  values <- as_weights(given$values, nrow(data), column %||% "weights")
  # `w / mean(w)` is still the column w, which must not stay among the predictors.
  is_multiple <- function(x) {
    is.numeric(x) && isTRUE(all.equal(proportions(plain_weights(x)), proportions(values)))
  }
  list(values = values, column = column, from = names(Filter(is_multiple, as_columns(data, named))))
}

# Frequencies as they are, or sampling weights rescaled so that the positive ones average 1.
as_weights <- function(weights, n_rows, arg = "weights") {
  if (!is.numeric(weights) || length(weights) != n_rows) {
    stop_argument(arg, paste("numbers, one for each of the", n_rows, "rows"), weights)
  }
  is_marked <- is_marked_sampling(weights)
  weights <- plain_weights(weights)
  check_weight_totals(anyNA(weights), min(weights, 0), sum(weights), arg)
  if (is_marked || are_sampling(weights)) weights / (sum(weights) / sum(weights > 0)) else weights
}

check_weight_totals <- function(has_missing, least, total, arg) {
  if (has_missing || !isTRUE(least >= 0 && total > 0 && total < 1e100)) {
    stop_prepline("weights", column = arg, c(
      "{.arg {arg}} must be finite, not negative and not all zero.",
      i = "To leave a row out, give it the weight 0."
    ))
  }
}
