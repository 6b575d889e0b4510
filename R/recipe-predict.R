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
#' @param newdata A data frame or a matrix; or a lazy table, which gives a lazy table; see
#'   [databases].
#' @param ... Not used.
#' @param keep Names of further columns to pass through, such as a key.
#' @param training `NULL` to recognise the training table, `FALSE` for the full fit whatever the
#'   rows, or `TRUE` for out-of-fold codes. `TRUE` needs the training table itself, unless the folds
#'   came from a fold column or a key of whole numbers.
#' @param as `"table"`; or for glmnet and xgboost the predictors alone as a numeric `"matrix"` or a
#'   `"sparse"` `dgCMatrix`, which is built without a dense copy. By default, what `newdata` is. A
#'   dense result can have up to 2 billion new cells.
#' @param history For steps such as [add_lags()], earlier rows that only supply history.
#' @param tables A fresh table for [add_aggregates()] or [add_joined()], or a list of them, named by
#'   their steps. For a lazy `newdata`, their names in its database.
#' @return A matrix, or a data frame, tibble or data.table, as `newdata` is, with the predictors,
#'   the outcome if it was given, and `keep`. Columns that no step changes come back as they are.
#' @examples
#' rec <- fit_recipe(Ozone ~ Solar.R + Wind, airquality[1:100, ], impute_missing(), scale_columns())
#' predict(rec, airquality[101:105, ], keep = c("Month", "Day"))
#' @export
predict.prepline_recipe <- function(object, newdata, ..., keep = NULL, training = NULL, as = NULL,
                                    history = NULL, tables = NULL) {
  check_no_dots(...)
  check_version(object)
  check_given(newdata)
  if (!is.null(training)) check_flag(training)
  if (!is.null(as) || !is.data.frame(newdata)) {
    as <- result_form(as, newdata, keep)
    if (is_lazy(newdata)) {
      return(predict_lazily(object, newdata, keep, training, history, tables))
    }
    if (is_sparse(newdata)) {
      return(predict_sparse(object, newdata))
    }
    if (is.matrix(newdata)) newdata <- matrix_table(newdata)
    check_data_frame(newdata)
  }
  # On one row, the search for a `$` method would take a tenth of the time.
  recipe <- unclass(object)
  table <- input_table(recipe, newdata, training, history, tables)
  if (is.null(as) || as == "table") {
    predict_table(recipe, table, newdata, keep)
  } else {
    predict_matrix(recipe, table, as)
  }
}

result_form <- function(as, newdata, keep) {
  is_dense <- !is_lazy(newdata) && !is_sparse(newdata)
  as <- as %||% if (is_sparse(newdata)) "sparse" else if (is.matrix(newdata)) "matrix" else "table"
  forms <- c("table", "matrix", "sparse")
  check_choice(as, forms[c(!is_sparse(newdata), is_dense, !is_lazy(newdata))])
  if (as != "table" && !is.null(keep)) stop_argument("keep", "NULL for a matrix", keep)
  as
}

# `newdata`, checked and bound to the recipe's operations.
input_table <- function(recipe, newdata, training, history = NULL, tables = NULL, arg = "newdata") {
  columns <- conform_columns(newdata, recipe$inputs, arg, parsed_inputs(recipe))
  n_rows <- .row_names_info(newdata, 2L)
  folds <- training_folds(recipe, newdata, columns, n_rows, training)
  table <- bound_table(columns, n_rows, recipe$ops, folds)
  if (!is.null(history) || !is.null(tables) || any(has_slot(recipe$ops))) {
    table <- with_given_slots(table, recipe, newdata, history, tables)
  }
  if (is.null(folds)) table else with_row_codes(table, newdata)
}

predict_table <- function(recipe, table, newdata, keep) {
  extra <- extra_columns(recipe, names(newdata), keep)
  check_dense_size(table$n_rows, length(recipe$computed))
  result <- run_columns(table, recipe$computed)
  report_surprises(recipe$ops, result)
  at <- match(recipe$outputs, recipe$computed)
  unchanged <- recipe$outputs[is.na(at)]
  passed <- c(table$columns[unchanged], as_columns(newdata, extra))
  if (anyNA(names(passed))) stop_damaged("its outputs do not match its operations")
  # A data.table is changed in place, so the result must not share columns with the input.
  if (inherits(newdata, "data.table")) passed <- data.table::copy(passed)
  outcome <- recipe$outcome$column
  if (length(recipe$outcome_ops) > 0 && outcome %in% extra) {
    given <- c(
      table$columns[names(recipe$inputs)],
      conform_columns(newdata, rlang::set_names("number", outcome))
    )
    passed[[outcome]] <- run_column(given, recipe$outcome_ops, outcome)
  }
  at <- c(at, rep(NA, length(extra)))
  columns <- replace(result$columns[at], is.na(at), passed)
  names(columns) <- c(recipe$outputs, extra)
  rebuild_table(columns, newdata)
}

# The operations that parse text as it comes, by column. Such a column may arrive already parsed.
parsed_inputs <- function(recipe) {
  ops <- recipe$ops[!duplicated(lapply(recipe$ops, function(op) op$input[1]))]
  ops <- Filter(function(op) isTRUE(op$action %in% c("number", "date")), ops)
  rlang::set_names(ops, pluck_all(ops, "input", ""))
}

# The outcome, if it is there, and the columns to keep.
extra_columns <- function(recipe, have, keep) {
  outcome <- as.character(recipe$outcome$column)
  outcome <- outcome[outcome %in% have]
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
  if (sum(counts$unseen, counts$missing) == 0) {
    return(invisible())
  }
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
  column <- key_labels(pluck_all(ops[surprised], "input", ""))
  is_unread <- pluck_all(ops[surprised], "type", "") == "text"
  is_listed <- !duplicated(column)
  rows <- counts$unseen[surprised][is_listed]
  notes <- paste0(count_of(rows, "row"), ifelse(is_unread[is_listed], " that did not parse", ""))
  column <- column[is_listed]
  inform_prepline(
    "unseen",
    "Levels not seen in training: {list_columns(column, notes, most = 10)}.",
    column = column, rows = rows
  )
}

# A hidden key stands for the columns that it was made from.
key_labels <- function(columns) sub("^[.]group ", "", columns)
