weights_name <- function(quosure, columns) {
  name <- settle_names(list(column_or_value(quosure)), columns)[[1]]
  if (!is.null(name) && !rlang::is_string(name)) {
    stop_argument("weights", "a column's name for a table in a database", name)
  }
  name
}

# The weights' `values`, the `column` that they are, if any, and the columns that they come from.
settle_weights <- function(quosure, data) {
  expression <- rlang::quo_get_expr(quosure)
  if (is.symbol(expression) && !exists(as.character(expression), rlang::quo_get_env(quosure))) {
    check_has_columns(names(data), as.character(expression), "data")
  }
  values <- rlang::eval_tidy(quosure, if (!is.null(expression)) as_columns(data))
  if (is.null(values)) {
    return(list())
  }
  named <- intersect(c(all.vars(expression), literal_names(expression)), names(data))
  if (rlang::is_string(values)) {
    check_has_columns(names(data), values, "data")
    named <- values
    values <- .subset2(data, values)
  }
  column <- Find(function(name) identical(.subset2(data, name), values), named)
  values <- as_weights(values, nrow(data), column %||% "weights")
  # `w / mean(w)` is still the column w, which must not stay among the predictors.
  is_multiple <- function(x) {
    is.numeric(x) && isTRUE(all.equal(as.double(x / sum(x)), values / sum(values)))
  }
  list(values = values, column = column, from = names(Filter(is_multiple, as_columns(data, named))))
}

literal_names <- function(expression) {
  parts <- if (is.call(expression)) lapply(expression, literal_names)
  if (is.character(expression)) expression else unlist(parts)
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
