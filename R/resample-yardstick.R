# yardstick's metrics as functions of the truth, the predictions and the weights.

is_yardstick <- function(metric) inherits(metric, c("metric", "metric_set"))

# A list of metrics, with each of yardstick's converted and each set spread out.
from_yardstick <- function(metrics, outcome) {
  do.call(c, lapply(seq_along(metrics), function(i) {
    if (!is_yardstick(metrics[[i]])) {
      return(metrics[i])
    }
    members <- attr(metrics[[i]], "metrics") %||% metrics[i]
    converted <- lapply(members, yardstick_metric, outcome)
    label <- rlang::names2(metrics)[[i]]
    if (label == "" || length(members) > 1) label <- vapply(members, yardstick_name, "", outcome)
    rlang::set_names(converted, label)
  }))
}

yardstick_metric <- function(metric, outcome) {
  rlang::check_installed("yardstick")
  kinds <- if (outcome$type == "numeric") "numeric_metric" else c("class_metric", "prob_metric")
  if (!inherits(metric, kinds)) {
    stop_prepline("argument", c(
      "A {.cls {class(metric)[[1]]}} from yardstick cannot judge {.var {outcome$column}}.",
      i = "Use a {.or {.cls {kinds}}}. An outcome with two values counts as classes."
    ))
  }
  if ("event_level" %in% attr(metric, "static")) {
    stop_prepline("argument", c(
      "A metric from yardstick cannot have an {.arg event_level} of its own.",
      i = "Name the class in {.arg event}, which every metric follows."
    ))
  }
  judge <- function(truth, predicted, weights = NULL) {
    if (length(truth) == 0) stop_prepline("empty", "There are no rows to judge.")
    run_yardstick(metric, truth, predicted, weights)$.estimate
  }
  structure(judge, direction = attr(metric, "direction"))
}

# A metric tells its name only in its result.
yardstick_name <- function(metric, outcome) {
  truth <- predicted <- c(1, 2, 4)
  if (outcome$type != "numeric") {
    truth <- factor(seq_along(outcome$classes))
    predicted <- if (outcome$type == "binary") c(0.25, 0.75) else diag(nlevels(truth))
  }
  suppressWarnings(run_yardstick(metric, truth, predicted, NULL))$.metric[[1]]
}

run_yardstick <- function(metric, truth, predicted, weights) {
  classes <- levels(truth)
  if (inherits(metric, "class_metric")) {
    chosen <- if (is.matrix(predicted)) max.col(predicted, "first") else 1 + (predicted >= 0.5)
    predicted <- factor(classes[chosen], classes)
  }
  # yardstick's event is the first level. Not every metric heeds `event_level`, so the levels turn.
  if (length(classes) == 2) {
    truth <- factor(truth, rev(classes))
    if (is.factor(predicted)) predicted <- factor(predicted, rev(classes))
  }
  estimates <- if (is.matrix(predicted)) matrix_table(unname(predicted)) else list(predicted)
  estimates <- rlang::set_names(as.list(estimates), paste0("estimate", seq_along(estimates)))
  data <- new_data_frame(c(list(truth = truth), estimates))
  columns <- rlang::syms(names(data))
  if (!is.null(weights)) {
    data$weights <- plain_weights(weights)
    columns$case_weights <- quote(weights)
  }
  rlang::inject(metric(data, !!!columns))
}
