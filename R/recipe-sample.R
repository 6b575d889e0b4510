# The outcome and weights of a table on which a fit is judged.

# The weights that are given, or else the fit's own column if the table has it.
sample_weights <- function(recipe, data, quosure = rlang::quo(NULL)) {
  column <- recipe$weights
  if (rlang::quo_is_null(quosure) && is.character(column) && column %in% names(data)) {
    quosure <- weights_code(column, recipe$design$is_sampling)
  }
  read_weights(quosure, data)$values %||% rep(1, nrow(data))
}

# Each row's class, counted from 0, so that of two the event is 1. It is NA where it is not known.
sample_classes <- function(recipe, data) {
  outcome <- recipe$outcome
  column <- outcome$column
  if (!column %in% names(data)) {
    return(rep(NA_integer_, nrow(data)))
  }
  columns <- conform_columns(data, rlang::set_names(outcome$kind, column), "data")
  is_event <- as.integer(run_column(columns, list(outcome_op(outcome)), column)) - 1L
  # as.character() finds a factor's level NA, which is.na() does not.
  strangers <- unique(columns[[1]][is.na(is_event)])
  if (!all(is.na(strangers) | is.na(as.character(strangers)))) {
    stop_prepline("outcome", column = column, c(
      "The outcome {.var {column}} has values other than {.val {outcome$classes}}.",
      i = "Recode them, or set them to NA."
    ))
  }
  is_event
}

# Numbers, or a factor of the classes. It is NA where the outcome is not known.
sample_truth <- function(recipe, table) {
  outcome <- recipe$outcome
  if (is.null(outcome$type) || !outcome$column %in% names(table)) {
    return(rep(NA_real_, nrow(table)))
  }
  if (outcome$type == "numeric") {
    columns <- conform_columns(table, rlang::set_names("number", outcome$column), "data")
    return(as.double(columns[[1]]))
  }
  labels <- class_labels(outcome$classes)
  factor(sample_classes(recipe, table) + 1L, seq_along(labels), labels)
}
