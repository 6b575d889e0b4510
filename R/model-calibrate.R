# Calibrating a model on its own out-of-fold predictions.

check_calibrate <- function(calibrate, task) {
  if (!is.null(calibrate)) {
    check_choice(calibrate, names(calibration_maps))
    if (!is.factor(task$truth)) stop_argument("calibrate", "NULL for a numeric outcome", calibrate)
  }
}

out_of_fold_calibrator <- function(task, steps, model, method, seed) {
  task <- with_folds(task, default_split(task$design, task$table, seed))
  # Only the predictions are wanted, so a fold need not have both classes.
  unscored <- list(none = function(truth, predicted, weights) 0)
  task[c("metrics", "workers", "seed")] <- list(unscored, 1, seed)
  # The full fit has dealt with any keys.
  task$outcome_keys <- character()
  results <- run_trials(task, lapply(task$folds, new_trial, steps, model), names(task$folds))
  rows <- gather_predictions(results, names(task$folds), task)
  weights <- rlang::eval_tidy(task_weights(task[c("weights", "is_sampling")], rows$row))
  fit_calibrator(rows$truth, rows$predicted, method, weights)
}

# A built-in model's program goes on into the calibrator's.
calibrated_model <- function(fit, calibrator) {
  fit$calibrator <- calibrator
  if (is.null(fit[["trained"]])) {
    program <- fit$program
    own <- calibrator_on(calibrator, unname(program$outputs), program_prefix(program, "calibrated"))
    fit$program <- reprogram(program, own$outputs, c(program$ops, own$ops))
  }
  new_fit("model", fit)
}
