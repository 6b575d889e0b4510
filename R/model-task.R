# A task is a table with an outcome to predict: the `table`, the `formula` and its `predictors`, the
# `outcome`, and each row's `truth` and `weights`. `reserved` columns are kept out of the dot. The
# `design` goes to every fit; see capture_design().
new_task <- function(formula, data, weights, event, caller, reserved = NULL, design = list()) {
  data <- task_table(formula, data)
  source <- start_fit(formula, data, list(), weights, event, reserved, design)$source
  study <- resolve_design(design, source$table$kinds)
  design <- source$design
  check_outcome(design$outcome, caller)
  list(
    formula = formula, table = new_data_frame(as_columns(data), nrow(data)),
    outcome = design$outcome,
    predictors = design$predictors, truth = source_truth(source), weights = design$weights$values,
    weights_column = design$weights$column, is_sampling = isTRUE(design$weights$is_sampling),
    design = study, outcome_keys = outcome_keys(source, design$predictors),
    reserved = c(reserved, design$weights$column, design$weights$from),
    spellings = design[["spellings"]]
  )
}

# The weights of some rows, as code for start_fit().
task_weights <- function(task, rows) {
  if (!is.null(task$weights_column)) {
    return(weights_code(task$weights_column, task$is_sampling))
  }
  rlang::quo(!!slice_weights(task$weights, rows, task$is_sampling))
}

task_table <- function(formula, data) {
  if (is.data.frame(formula)) stop_argument("formula", "a formula, before the data", formula)
  if (is.matrix(data)) data <- matrix_table(data)
  as_table(data, keeps_spellings = TRUE)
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
