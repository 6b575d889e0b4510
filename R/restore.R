#' Undo scaling and transforms
#'
#' Takes values back to their original units, through the inverses of [scale_columns()],
#' [transform_power()] and [add_trend()]. A value that was clipped, floored or imputed on the way
#' stays so.
#'
#' The inverse of a predicted mean is nearer to the outcome's median than to its mean when the
#' transform is not linear.
#'
#' Missing values stay missing.
#'
#' @param object A fitted recipe.
#' @param x Numbers on the scale of the transformed outcome, such as a model's predictions.
#' @param newdata The raw rows that `x` is for, if [add_trend()] removed the outcome's trend.
#' @param data A table that `predict()` gave. Columns that cannot be restored, because a step binned
#'   or encoded them or made them from several, are left as they are.
#' @return `restore_outcome()` returns numbers, and `restore_columns()` a table like `data`.
#' @references Gruzdev, A. (2023). *Preliminary Data Preparation in Python*, volume 2, part 3,
#'   sections 15 and 16.4.11.
#' @family reshaping steps
#' @examples
#' rec <- fit_recipe(dist ~ speed, cars, transform_power(dist, method = "sqrt"), scale_columns())
#' prepared <- predict(rec, cars)
#' head(restore_outcome(rec, fitted(lm(dist ~ speed, prepared))))
#' head(restore_columns(rec, prepared))
#' @export
restore_outcome <- function(object, x, newdata = NULL) {
  check_recipe(object)
  if (!is.numeric(x)) stop_argument("x", "numbers", x)
  if (is.null(object$outcome)) check_outcome(NULL, "restore_outcome")
  column <- object$outcome$column
  is_own <- pluck_all(object$outcome_ops, "output", "") == column
  ops <- inverse_ops(object$outcome_ops[is_own], object$steps)
  if (is.null(ops)) {
    stop_prepline("inverse", "The transform of {.var {column}} has no inverse.", column = column)
  }
  columns <- rlang::set_names(list(as.double(x)), column)
  if (!all(is_own)) {
    if (!is.data.frame(newdata) || nrow(newdata) != length(x)) {
      stop_argument("newdata", "the rows that `x` is for, to put their trend back", newdata)
    }
    ops <- c(object$outcome_ops[!is_own], ops)
    kinds <- object$inputs[setdiff(prune_ops(ops, column)$inputs, column)]
    columns <- c(columns, conform_columns(newdata, kinds, parsed = parsed_inputs(object)))
  }
  x[] <- restored(columns, ops)
  x
}

#' @rdname restore_outcome
#' @export
restore_columns <- function(object, data) {
  check_recipe(object)
  if (is.matrix(data)) {
    data[] <- unlist(restore_columns(object, matrix_table(data)), use.names = FALSE)
    return(data)
  }
  check_data_frame(data)
  columns <- as_columns(data)
  all_ops <- c(object$ops, object$outcome_ops)
  by_column <- split(all_ops, pluck_all(all_ops, "output", ""))
  for (column in intersect(names(by_column), names(columns))) {
    ops <- inverse_ops(by_column[[column]], object$steps)
    if (length(ops) > 0 && all(lengths(lapply(ops, `[[`, "input")) == 1)) {
      columns[[column]] <- restored(
        conform_columns(data, rlang::set_names("number", column), "data"), ops
      )
    }
  }
  rebuild_table(if (inherits(data, "data.table")) data.table::copy(columns) else columns, data)
}

check_recipe <- function(object, expected = "a fitted recipe", arg = rlang::caller_arg(object)) {
  if (!inherits(object, "prepline_recipe")) stop_argument(arg, expected, object)
  check_version(object)
}

restored <- function(columns, ops) {
  if (length(ops) == 0) {
    return(columns[[1]])
  }
  run_column(columns, ops, names(columns)[[1]])
}

# The operations that undo one column's, or NULL if it cannot be restored. Steps that only repair
# values keep their units, and need no undoing.
inverse_ops <- function(ops, steps) {
  ops <- Filter(function(op) !steps[[op$step]]$type %in% repairing_steps, ops)
  inverses <- lapply(rev(ops), function(op) {
    switch(op$type,
      affine = op_linear(op$input, op$output, op$scale, op$center),
      interpolate = replace(op, c("x", "y"), op[c("y", "x")]),
      expression = if (!is.null(op$inverse)) op_expression(op$output, op$inverse)
    )
  })
  if (all(lengths(inverses) > 0)) inverses
}
