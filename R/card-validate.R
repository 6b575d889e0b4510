# Cross-validating a whole card: each fold builds it again from its steps and options.

#' @export
cross_validate.prepline_scorecard <- function(formula, data, ..., # nolint: object_name_linter.
                                              splits = NULL, metrics = NULL, weights, workers = 1,
                                              seed = 1, group = NULL, time = NULL) {
  check_no_dots(...)
  card <- checked_fit(formula)
  check_can_refit(card)
  check_given(data)
  recipe <- card$recipe
  design <- recipe$design[intersect(c("group", "time"), names(recipe$design))]
  given <- without_nulls(capture_design(rlang::enquo(group), rlang::enquo(time)))
  task <- resampled_task(
    formula_of(recipe$outcome$column, recipe$predictors),
    refit_data(recipe, task_table(NULL, data)), splits, metrics,
    refit_weights(recipe, if (!missing(weights)) rlang::enquo(weights)), stored_event(recipe),
    workers, seed, model_linear, replace(design, names(given), given)
  )
  refit <- function(card, data, weights) {
    recipe <- card$recipe
    recipe$design[c("group", "time")] <- list(task$design[["group"]], task$design[["time"]])
    # Pairs that were found on all the rows have seen every fold's outcomes. But an edit needs its
    # pair, which a fold might not find.
    is_kept <- function(step) {
      step$type != "add_grids" ||
        any(pluck_all(step$options$grids, "output", "") %in% edit_log(recipe)$column)
    }
    steps <- Filter(is_kept, stored_steps(recipe))
    build_scorecard(fold_plan(recipe, data, steps, weights), card$options)
  }
  validate_task(task, identity, function(task, fold) {
    train <- take_rows(task$table, fold$train)
    weights <- task_weights(task, fold$train)
    # What a fold's card lacks is no news about the card itself.
    fit <- suppressWarnings(classes = "prepline_warning", if (is_segmented(card)) {
      update_segments(card, train, weights, "all", refit)
    } else {
      refit(card, train, weights)
    })
    check_suits_split(task, fit$program)
    counted <- are_scored(task, fold$test)
    unlabelled <- task$table[names(task$table) != task$outcome$column]
    predicted <- predict(fit, take_rows(unlabelled, fold$test), training = FALSE)[counted]
    rows <- fold$test[counted]
    scores <- score_predictions(task, predicted, rows, fold$train[are_scored(task, fold$train)])
    list(rows = rows, predicted = predicted, scores = scores)
  })
}
