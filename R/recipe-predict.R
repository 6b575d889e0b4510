#' Apply a fitted recipe
#'
#' Gives one row for each row of `newdata`, in the same order, and never changes its input. Columns
#' are matched by name; those that the result does not need may be absent. Levels that training did
#' not have follow each step's rule, and are counted in one message.
#'
#' @section The training table:
#' [encode_target()] must give the rows that a model is trained on out-of-fold codes. A recipe that
#' holds it knows its training table by a fingerprint, and returns those codes for it, with a
#' message. Any other table gets the codes of the full fit. A table that is plainly the training
#' table reordered or trimmed is an error, since either choice could be wrong; this is judged from
#' a sample of 256 row hashes, when at least 10 match and the training rows are mostly distinct.
#'
#' @param object A fitted recipe.
#' @param newdata A data frame, or a lazy table, which gives a lazy table; see [databases].
#' @param ... Not used.
#' @param keep Names of further columns to pass through, such as a key.
#' @param training `NULL` to recognise the training table, `FALSE` for the full fit whatever the
#'   rows, or `TRUE` for out-of-fold codes. `TRUE` needs the training table itself, unless the folds
#'   came from a fold column or a key of whole numbers.
#' @return A data frame, tibble or data.table, as `newdata` is, with the predictors, the outcome if
#'   it was given, and `keep`. Columns that no step changes come back as they are.
#' @examples
#' rec <- fit_recipe(Ozone ~ Solar.R + Wind, airquality[1:100, ], impute_missing(), scale_columns())
#' predict(rec, airquality[101:105, ], keep = c("Month", "Day"))
#' @export
predict.prepline_recipe <- function(object, newdata, ..., keep = NULL, training = NULL) {
  check_no_dots(...)
  check_version(object)
  check_given(newdata)
  if (!is.null(training)) check_flag(training)
  if (is_lazy(newdata)) {
    return(predict_lazily(object, newdata, keep, training))
  }
  check_data_frame(newdata)
  extra <- extra_columns(object, names(newdata), keep)
  columns <- conform_columns(newdata, object$inputs)
  n_rows <- .row_names_info(newdata, 2L)
  folds <- training_folds(object, newdata, columns, n_rows, training)
  result <- run_ops(bound_table(columns, n_rows, object$ops, folds), object$computed)
  report_surprises(object$ops, result)

  if (!all(object$outputs %in% c(object$computed, names(columns)))) {
    stop_damaged("its outputs do not match its operations")
  }
  passed <- c(columns[setdiff(object$outputs, object$computed)], as_columns(newdata, extra))
  # A data.table is changed in place, so the result must not share columns with the input.
  if (inherits(newdata, "data.table")) passed <- data.table::copy(passed)
  names(result$columns) <- object$computed
  rebuild_table(c(result$columns, passed)[c(object$outputs, extra)], newdata)
}

# The outcome, if it is there, and the columns to keep.
extra_columns <- function(recipe, have, keep) {
  outcome <- recipe$outcome$column
  outcome <- intersect(as.character(outcome), have)
  if (is.null(keep)) {
    return(outcome)
  }
  if (!is.character(keep)) stop_argument("keep", "names of columns", keep)
  check_has_columns(have, keep, "newdata")
  column <- intersect(keep, recipe$computed)
  if (length(column) > 0) {
    stop_prepline("names", column = column, c(
      "{.arg keep} cannot hold {.var {column}}: the recipe gives a column of that name.",
      i = "Copy it under another name, and keep the copy."
    ))
  }
  setdiff(c(outcome, keep), recipe$outputs)
}

report_surprises <- function(ops, counts) {
  for (i in which(counts$unseen + counts$missing > 0)) {
    if (isTRUE(ops[[i]]$strict)) {
      column <- ops[[i]]$input
      what <- if (counts$unseen[[i]] > 0) "levels" else "missing values"
      stop_prepline("unseen", column = column, c(
        "Column {.var {column}} has {what} that training did not have.",
        i = "Correct those rows, or fit with another rule for {.arg unseen}."
      ))
    }
  }
  surprised <- which(counts$unseen > 0)
  if (length(surprised) == 0) {
    return(invisible())
  }
  column <- pluck_all(ops[surprised], "input", "")
  rows <- counts$unseen[surprised][!duplicated(column)]
  column <- unique(column)
  inform_prepline(
    "unseen",
    "Levels not seen in training: {list_columns(column, count_of(rows, 'row'), most = 10)}.",
    column = column, rows = rows
  )
}
