# A study is what every fold shares: the `columns` of the table, its `outcome` and each row's
# `truth` and `weights`, the `folds` and perhaps a `final` one, and the `metrics`.
new_study <- function(formula, data, splits, metrics, weights, event, workers, seed) {
  data <- study_table(formula, data)
  check_workers(workers)
  check_seed(seed)
  splits <- settle_split(splits, data)
  study <- study_rows(formula, data, weights, event, "cross_validate", split_columns(splits))
  metrics <- settle_metrics(metrics, study$outcome, !is.null(study$weights))
  c(split_rows(splits, data, study$predictors, study$truth), study, list(
    time = splits$options$time, metrics = metrics, workers = workers, seed = seed,
    is_random = splits$type %in% c("folds", "holdout")
  ))
}

study_table <- function(formula, data) {
  if (is.data.frame(formula)) stop_argument("formula", "a formula, before the data", formula)
  if (is.matrix(data)) data <- matrix_table(data)
  check_data_frame(data)
  data
}

# The part of a study that does not depend on a split.
study_rows <- function(formula, data, weights, event, caller, reserved = NULL) {
  source <- start_fit(formula, data, list(), weights, event, reserved)$source
  check_outcome(source$outcome, caller)
  truth <- study_truth(source)
  list(
    formula = formula, columns = as_columns(data), predictors = source$predictors,
    outcome = source$outcome, truth = truth,
    reserved = c(reserved, source$weights_column, source$weights_from), weights = source$weights,
    weights_column = source$weights_column, is_scored = !is.na(truth) & (source$weights %||% 1) > 0
  )
}

study_truth <- function(source) {
  outcome <- source$outcome
  if (outcome$type == "numeric") {
    return(as.double(source$columns[[outcome$column]]))
  }
  structure(source$encoded_outcome$classes, levels = class_labels(outcome$classes))
}

check_workers <- function(workers) {
  if (is.function(workers)) {
    return(invisible())
  }
  check_number(workers, min = 1, max = 1024, whole = TRUE)
  if (workers > 1 && .Platform$OS.type == "windows") {
    stop_argument("workers", "a function such as `future.apply::future_lapply` on Windows", workers)
  }
}

check_model <- function(model, study) {
  if (!is.function(model)) stop_argument("model", "a function of `x` and `y`", model)
  if (!is.null(study$weights) && !takes(model, "weights")) {
    stop_argument("model", "a function with an argument `weights`, for weighted rows", model)
  }
}

takes <- function(f, arg) arg %in% names(formals(args(f)))

settle_metrics <- function(metrics, outcome, is_weighted) {
  is_numeric <- outcome$type == "numeric"
  usual <- if (is_numeric) c("rmse", "mae", "r_squared") else c("auc", "log_loss", "brier")
  metrics <- metrics %||% usual
  metrics <- if (is.function(metrics)) list(metric = metrics) else as.list(metrics)
  known <- c(names(error_metrics), names(benchmark_metrics), "mase", "mdase")
  if (!is_numeric) {
    known <- c(
      "auc", "gini", "log_loss", "brier", "ece", "mce", names(table_rates), names(class_rates),
      if (outcome$type == "binary") c("ks", "average_precision")
    )
  }
  labels <- rlang::names2(metrics)
  for (i in which(!vapply(metrics, is.function, TRUE))) {
    check_choice(metrics[[i]], known, "metrics")
    if (labels[[i]] == "") labels[[i]] <- metrics[[i]]
    metrics[[i]] <- get(paste0("metric_", metrics[[i]]))
  }
  names(metrics) <- labels
  if (length(metrics) == 0 || !rlang::is_dictionaryish(metrics)) {
    stop_argument("metrics", "names of metrics, or functions that each have a name", metrics)
  }
  if (is_weighted && !all(vapply(metrics, takes, TRUE, "weights"))) {
    stop_argument("metrics", "functions with an argument `weights`, for weighted rows", metrics)
  }
  metrics
}

# Whether more of the first metric is better.
is_maximised <- function(study, maximize) {
  if (!is.null(maximize)) {
    check_flag(maximize)
    return(maximize)
  }
  gains <- c(
    "auc", "gini", "ks", "average_precision", "r_squared", names(table_rates),
    setdiff(names(class_rates), "false_positive_rate")
  )
  public <- grep("^metric_", getNamespaceExports(topenv()), value = TRUE)
  name <- Find(function(name) identical(get(name), study$metrics[[1]]), public)
  if (is.null(name)) stop_argument("maximize", "TRUE or FALSE for a metric of your own", NULL)
  name %in% paste0("metric_", gains)
}
