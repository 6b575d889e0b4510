# Frequency weights, from the argument `weights`.

# The weights' `values`, the `column` that they are, if any, and the columns that they come `from`.
read_weights <- function(quosure, data) {
  given <- row_values(quosure, data)
  if (is.null(given$values)) {
    return(list())
  }
  code <- rlang::quo_get_expr(quosure)
  named <- given$column %||% intersect(c(all.vars(code), literal_names(code)), names(data))
  column <- Find(function(name) identical(.subset2(data, name), given$values), named)
  values <- as_weights(given$values, nrow(data), column %||% "weights")
  # `w / mean(w)` is still the column w, which must not stay among the predictors.
  is_multiple <- function(x) {
    is.numeric(x) && isTRUE(all.equal(as.double(x / sum(x)), values / sum(values)))
  }
  list(values = values, column = column, from = names(Filter(is_multiple, as_columns(data, named))))
}

# Frequency weights. Those that average below 1 would make any sample look tiny.
as_weights <- function(weights, n_rows, arg = "weights") {
  if (!is.numeric(weights) || length(weights) != n_rows) {
    stop_argument(arg, paste("numbers, one for each of the", n_rows, "rows"), weights)
  }
  weights <- as.double(weights)
  check_weight_totals(anyNA(weights), min(weights, 0), sum(weights), arg)
  average <- sum(weights) / sum(weights > 0)
  if (average < 1) weights / average else weights
}

check_weight_totals <- function(has_missing, least, total, arg) {
  if (has_missing || !isTRUE(least >= 0 && total > 0 && total < 1e100)) {
    stop_prepline("weights", column = arg, c(
      "{.arg {arg}} must be finite, not negative and not all zero.",
      i = "To leave a row out, give it the weight 0."
    ))
  }
}
