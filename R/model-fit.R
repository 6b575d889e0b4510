#' Fit a plan and a model together
#'
#' Does on all the rows what [cross_validate()] does in each fold, so the result is the model that
#' was judged there. It trains on out-of-fold codes, and its predictions for an outcome that a step
#' transformed are in the outcome's own units. Rows without an outcome are not trained on.
#'
#' Missing predictors and unseen levels follow the rules of the steps, and then of the model. The
#' result holds the model's own function, so store it with [saveRDS()].
#'
#' @inheritParams cross_validate
#' @param seed Decides the model's random numbers.
#' @return A `prepline_model`, whose `recipe` is the fitted recipe. `predict()` gives numbers, the
#'   event's probabilities, or a matrix with a column for each class.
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
  data <- study_table(formula, data)
  study <- study_rows(formula, data, rlang::enquo(weights), event, "fit_model")
  check_model(model, study)
  training <- prepare_training(study, seq_along(study$truth), steps)
  predictor <- with_own_seed(
    seed, train_model(model, training$x, training$y, study$weights[training$train])
  )
  structure(class = "prepline_model", c(
    training[c("recipe", "predictors", "levels")],
    list(predictor = predictor, classes = levels(study$truth))
  ))
}

#' @rdname fit_model
#' @param object The result of `fit_model()`.
#' @param newdata A data frame.
#' @inheritParams predict.prepline_recipe
#' @export
predict.prepline_model <- function(object, newdata, ..., history = NULL, tables = NULL) {
  check_no_dots(...)
  check_given(newdata)
  if (is.matrix(newdata)) newdata <- matrix_table(newdata)
  check_data_frame(newdata)
  prepared <- predict(object$recipe, newdata, training = FALSE, history = history, tables = tables)
  x <- list2DF(with_levels(as_columns(prepared, object$predictors), object$levels), nrow(newdata))
  predicted <- checked_predictions(object$predictor(x), nrow(x), object$classes)
  if (length(object$recipe$outcome_ops) == 0) {
    return(predicted)
  }
  restore_outcome(object$recipe, predicted, newdata)
}

#' @export
print.prepline_model <- function(x, ...) {
  writeLines(c(recipe_heading(x$recipe, "model"), format_steps(x$recipe)))
  invisible(x)
}
