# The metrics by which folds are judged.

resolve_metrics <- function(metrics, outcome, is_weighted) {
  usual <- c("auc", "log_loss", "brier")
  if (outcome$type == "numeric") usual <- c("rmse", "mae", "r_squared")
  if (is_yardstick(metrics)) metrics <- list(metrics)
  metrics <- if (is.function(metrics)) list(metric = metrics) else as.list(metrics %||% usual)
  metrics <- as.list(from_yardstick(metrics, outcome))
  known <- named_metrics(outcome)
  labels <- rlang::names2(metrics)
  for (i in which(!vapply(metrics, is.function, TRUE))) {
    check_choice(metrics[[i]], names(known), "metrics")
    if (labels[[i]] == "") labels[[i]] <- metrics[[i]]
    metrics[[i]] <- known[[metrics[[i]]]]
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
is_maximised <- function(task, maximize) {
  if (!is.null(maximize)) {
    check_flag(maximize)
    return(maximize)
  }
  direction <- attr(task$metrics[[1]], "direction")
  if (identical(direction, "zero")) {
    stop_prepline("argument", c(
      "{names(task$metrics)[[1]]} is best at zero, so neither more nor less of it is better.",
      i = "Choose by another {.arg metric}."
    ))
  }
  if (!is.null(direction)) {
    return(direction == "maximize")
  }
  gains <- c(
    "auc", "gini", "ks", "average_precision", "r_squared", names(table_rates),
    setdiff(names(class_rates), "false_positive_rate")
  )
  public <- grep("^metric_", getNamespaceExports(topenv()), value = TRUE)
  name <- Find(function(name) identical(get(name), task$metrics[[1]]), public)
  if (is.null(name)) stop_argument("maximize", "TRUE or FALSE for a metric of your own", NULL)
  name %in% paste0("metric_", gains)
}

score_predictions <- function(task, predicted, rows, training_rows) {
  vapply(rlang::set_names(names(task$metrics)), function(name) {
    metric <- task$metrics[[name]]
    extra <- c(
      if (!is.null(task$weights)) list(weights = task$weights[rows]),
      # Probabilities that are all 0 or 1 must not be taken for classes.
      if (takes(metric, "undefined") && nlevels(task$truth) == 2) list(threshold = 0.5),
      if (takes(metric, "undefined")) list(undefined = if (nlevels(task$truth) == 2) NA else 0),
      if (takes(metric, "training")) list(training = task$truth[training_rows])
    )
    undefined <- function(error) {
      warn_prepline("undefined", "A fold lacks a class or any outcome, so its {name} is left out.")
      NA_real_
    }
    value <- tryCatch(
      rlang::inject(metric(task$truth[rows], predicted, !!!extra)),
      prepline_error_outcome = undefined, prepline_error_empty = undefined
    )
    if (!is.numeric(value) || length(value) != 1) stop_argument(name, "one number", value)
    as.double(value)
  }, 0)
}

# The package's own metrics, by name.
named_metrics <- function(outcome) {
  names <- if (outcome$type == "numeric") {
    c(names(error_metrics), names(benchmark_metrics), "mase", "mdase")
  } else {
    c(
      "auc", "gini", "log_loss", "brier", "ece", "mce", names(table_rates), names(class_rates),
      if (outcome$type == "binary") c("ks", "average_precision")
    )
  }
  rlang::set_names(mget(paste0("metric_", names), topenv()), names)
}
