#' Fit a plan and a model together
#'
#' Does on all the rows what [cross_validate()] does in each fold, so the result is the model that
#' was judged there. It trains on out-of-fold codes, and its predictions for an outcome that a step
#' transformed are in the outcome's own units. Rows without an outcome are not trained on. Missing
#' predictors and unseen levels follow the rules of the steps, and then of the model.
#'
#' With a built-in model such as [model_linear()] the fit is plain data, like a recipe: it has
#' [tidy()][tidy.prepline_model], `coef()` and `plot()`, and [write_recipe()] and [as_sql()] take
#' it. That holds also for a function of your own that only sets the built-in model's options. With
#' any other model the fit holds that model's function, so store it with [saveRDS()].
#' [write_report()] takes both sorts.
#'
#' @inheritParams cross_validate
#' @param seed Decides the model's random numbers.
#' @return A `prepline_model`, whose `recipe` is the fitted recipe. `predict()` gives numbers, the
#'   event's probabilities, or a matrix with a column for each class. For a lazy table it gives a
#'   lazy table, with columns named as in [as_sql()].
#' @inherit cross_validate references
#' @family resampling
#' @examples
#' model <- fit_model(Ozone ~ ., airquality[1:120, ], impute_missing(), transform_power(Ozone))
#' model
#' predict(model, airquality[121:125, ])
#' @export
fit_model <- function(formula, data, ..., model = model_linear, weights = NULL, event = NULL,
                      seed = 1) {
  steps <- flatten_steps(rlang::list2(...))
  check_seed(seed)
  task <- new_task(formula, data, rlang::enquo(weights), event, "fit_model")
  check_model(model, !is.null(task$weights))
  with_own_seed(seed, fit_task(task, seq_along(task$truth), steps, model))
}

# Fits the steps and then the model on some rows of a task.
fit_task <- function(task, rows, steps, model) {
  data <- if (identical(rows, seq_along(task$truth))) task$table else take_rows(task$table, rows)
  weights <- rlang::quo(!!(task$weights_column %||% task$weights[rows]))
  plan <- start_fit(task$formula, data, steps, weights, stored_event(task), task$reserved)
  recipe <- fit_plan(plan)
  # A date that only orders the folds is of no use to a model.
  ignored <- intersect(task[["time"]], names(which(output_kinds(recipe$program) == "time")))
  prepared <- predict(recipe, data, training = TRUE)
  fit_on_prepared(recipe, prepared, task$truth[rows], task$weights[rows], model, ignored)
}

# The model on what a recipe gave for some rows, without the `ignored` columns.
fit_on_prepared <- function(recipe, prepared, truth, weights, model, ignored) {
  x <- as_columns(prepared, setdiff(recipe$outputs, ignored))
  y <- if (is.factor(truth)) truth else prepared[[recipe$outcome$column]]
  new_model(recipe, train_model(model, x, y, weights, which(!is.na(truth) & (weights %||% 1) > 0)))
}

# A built-in model's program is joined to the recipe's. Any other model stays `trained`, as code.
new_model <- function(recipe, trained) {
  built_in <- built_in_of(trained$predictor)
  restoring <- restoring_ops(recipe)
  is_plain <- !is.null(built_in) && !is.null(restoring$inverse) &&
    identical(built_in$classes, trained$classes) &&
    all(names(built_in$program$inputs) %in% trained$columns)
  fit <- list(recipe = recipe, classes = trained$classes, program = recipe$program)
  if (is_plain) fit$program <- model_program(recipe, built_in$program, restoring)
  model <- if (is_plain) built_in[c("method", "terms")] else list(trained = trained)
  new_fit("model", c(fit, model))
}

# The recipe, then the model, then whatever puts the outcome back in its own units. A trend reads
# the raw columns, so it comes first.
model_program <- function(recipe, own, restoring) {
  program <- recipe$program
  outputs <- own$outputs
  if (length(restoring$inverse) == 0) {
    return(reprogram(program, outputs, c(program$ops, own$ops)))
  }
  prefix <- program_prefix(program, "outcome")
  outcome <- recipe$outcome$column
  undoing <- prefixed_ops(
    c(restoring$trend, restoring$inverse), prefix, rlang::set_names(outputs, outcome)
  )
  is_trend <- seq_along(undoing) <= length(restoring$trend)
  outputs[] <- paste0(prefix, outcome)
  reprogram(program, outputs, c(undoing[is_trend], program$ops, own$ops, undoing[!is_trend]))
}

#' @rdname fit_model
#' @param object The result of `fit_model()`.
#' @param newdata A data frame, or for a built-in model a lazy table.
#' @param keep For a lazy table, the names of columns to pass through, such as the key.
#' @inheritParams predict.prepline_recipe
#' @export
predict.prepline_model <- function(object, newdata, ..., keep = NULL, training = NULL,
                                   history = NULL, tables = NULL) {
  check_no_dots(...)
  object <- current_fit(object)
  check_given(newdata)
  if (is.matrix(newdata)) newdata <- matrix_table(newdata)
  predict_model(object, newdata, keep, training = training, history = history, tables = tables)
}

# Predictions for all the rows, or some. `...` goes to predict_program().
predict_model <- function(fit, newdata, keep = NULL, ..., rows = NULL) {
  pick <- function(x) if (is.null(rows)) x else vctrs::vec_slice(x, rows)
  if (is.null(fit$trained)) {
    return(pick(predict_scores(fit$program, newdata, keep, ..., classes = fit$classes)))
  }
  check_data_frame(newdata)
  lazy_keep(keep, newdata)
  predicted <- predict_trained(fit$trained, pick(predict_program(fit$program, newdata, ...)))
  is_transformed <- !is.null(fit$recipe$outcome_ops)
  if (is_transformed) restore_outcome(fit$recipe, predicted, pick(newdata)) else predicted
}

#' @export
validate_fit.prepline_model <- function(x) { # nolint: object_name_linter.
  checked_fit(x[["recipe"]], "recipe")
  if (is.null(x[["trained"]])) {
    require_fields(
      x, "the model",
      method = is_name,
      terms = table_with(term = "character", estimate = "double", effect = "double"),
      classes = function(classes) {
        optional(is_name_set)(classes) &&
          identical(names(x$program$outputs), prediction_names(classes))
      }
    )
  }
}

# `what` needs the model as plain data.
check_built_in <- function(fit, what) {
  if (!is.null(fit[["trained"]])) {
    stop_prepline("model", c(
      "{.fn {what}} needs a built-in model, but this fit holds a function of your own.",
      i = "Store it with {.fn saveRDS}, or give {.fn {what}} its {.code $recipe}."
    ))
  }
}
