# A calibrator's program takes a score, or one for each class, to probabilities. `rate` is the event
# rate that it predicts for, or NULL if it takes a score for each class.
new_calibrator <- function(method, scale, fit, classes, rate, n, range, mean_log_odds = NULL) {
  by_class <- is.null(rate)
  inputs <- if (by_class) class_columns("score", classes) else "score"
  outputs <- if (by_class) class_columns("probability", classes) else "probability"
  names(outputs) <- prediction_names(classes, by_class)
  new_fit("calibrator", list(
    program = new_program(rlang::rep_named(inputs, "number"), fit$ops, outputs), method = method,
    scale = scale, classes = classes, n = as.double(n), rate = rate, range = range,
    table = fit$table, mean_log_odds = mean_log_odds
  ))
}

class_columns <- function(stem, classes) paste0(stem, "_", seq_along(classes))

n_scores <- function(calibrator) length(calibrator$program$inputs)

# The calibrator's program on the columns `scores`, with a `prefix` on every column that it makes.
calibrator_on <- function(calibrator, scores, prefix) {
  program <- calibrator$program
  ops <- prefixed_ops(program$ops, prefix, rlang::set_names(scores, names(program$inputs)))
  outputs <- rlang::set_names(paste0(prefix, program$outputs), names(program$outputs))
  new_program(rlang::rep_named(scores, "number"), ops, outputs)
}

#' @export
validate_fit.prepline_calibrator <- function(x) { # nolint: object_name_linter.
  size <- n_scores(x)
  require_fields(
    x, "the calibrator",
    method = is_name, scale = one_of("logit", "raw"), n = is_finite_number,
    classes = function(x) is_name_set(x) && length(x) >= 2 && size %in% c(1, length(x)),
    range = function(x) is_doubles(x, 2) && all(is.finite(x)),
    rate = function(x) size > 1 || is_finite_number(x), table = table_with(),
    mean_log_odds = optional(is_finite_number),
    program = function(x) {
      length(x$outputs) == size && all(x$is_computed, c(x$inputs, output_kinds(x)) == "number")
    }
  )
}
