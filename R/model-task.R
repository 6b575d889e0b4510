# A task is a table with an outcome to predict: the `table`, the `formula` and its `predictors`, the
# `outcome`, and each row's `truth` and `weights`. `reserved` columns are kept out of the dot.
new_task <- function(formula, data, weights, event, caller, reserved = NULL) {
  data <- task_table(formula, data)
  source <- start_fit(formula, data, list(), weights, event, reserved)$source
  design <- source$design
  check_outcome(design$outcome, caller)
  list(
    formula = formula, table = new_data_frame(as_columns(data), nrow(data)),
    outcome = design$outcome,
    predictors = design$predictors, truth = source_truth(source), weights = design$weights$values,
    weights_column = design$weights$column,
    reserved = c(reserved, design$weights$column, design$weights$from)
  )
}

task_table <- function(formula, data) {
  if (is.data.frame(formula)) stop_argument("formula", "a formula, before the data", formula)
  if (is.matrix(data)) data <- matrix_table(data)
  check_data_frame(data)
  data
}

# Each row's outcome as the steps have left it: numbers, or a factor with the event last.
source_truth <- function(source) {
  outcome <- source_outcome(source)
  if (outcome$type == "numeric") {
    return(as.double(source_rows(source, outcome$column)[[1]]))
  }
  structure(source$state$outcome_values$classes, levels = class_labels(outcome$classes))
}

# Which of some rows have an outcome and weight, and so count.
are_scored <- function(task, rows) !is.na(task$truth[rows]) & (task$weights[rows] %||% 1) > 0
