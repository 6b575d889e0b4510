#' Score new rows with a scorecard
#'
#' @inheritParams predict.prepline_recipe
#' @param object A fitted scorecard.
#' @param type What to give for each row:
#'
#'   * `"prob"`: the probability of the event.
#'   * `"points"`: the score.
#'   * `"terms"`: each column's points, which with the base points add up to the score.
#'   * `"reasons"`: the columns that cost it the most points, compared with the best bin that
#'     training rows reached. Ties go to the column that comes first, and a column that cost nothing
#'     is no reason, so some may be `NA`.
#' @param n_reasons How many reasons to give.
#' @param keep For a lazy table, names of columns to pass through, such as the key.
#' @return A numeric vector for `"prob"` and `"points"`; otherwise a table of the same class as
#'   `newdata`, where reasons are the columns `reason_1`, `reason_2` and so on. A lazy table always
#'   gives a lazy table, with columns named as in [as_sql()].
#' @examplesIf requireNamespace("modeldata", quietly = TRUE)
#' loans <- modeldata::credit_data
#' card <- fit_scorecard(Status ~ ., loans[-(1:5), ], event = "bad")
#' predict(card, loans[1:5, ], type = "points")
#' predict(card, loans[1:5, ], type = "reasons")
#' @export
predict.prepline_scorecard <- function(object, newdata, type = "prob", ..., n_reasons = 3,
                                       keep = NULL, training = NULL, history = NULL,
                                       tables = NULL) {
  check_no_dots(...)
  check_version(object)
  check_choice(type, c("prob", "points", "terms", "reasons"))
  check_number(n_reasons, min = 1, max = 100, whole = TRUE)
  check_given(newdata)
  if (!is.null(training)) check_flag(training)
  if (!is.null(keep) && !is_names(keep)) stop_argument("keep", "names of columns", keep)
  if (is_lazy(newdata)) {
    return(score_lazily(object, newdata, type, unique(keep), n_reasons, training, history, tables))
  }
  if (!is.null(keep)) {
    stop_argument("keep", "NULL for a data frame, whose rows keep their order", keep)
  }
  check_data_frame(newdata)
  ops <- if (type == "prob") probability_ops(object) else score_ops(object)
  wanted <- if (type %in% c("prob", "points")) result_name(object) else object$recipe$outputs
  table <- input_table(object$recipe, newdata, training, history, tables)
  result <- run_ops(replace(table, "ops", list(ops)), wanted)
  report_surprises(ops, result)
  names(result$columns) <- wanted
  switch(type,
    terms = rebuild_table(result$columns, newdata),
    reasons = rebuild_table(
      find_reasons(object, result$columns, nrow(newdata), n_reasons), newdata
    ),
    result$columns[[1]]
  )
}

best_points <- function(card) {
  table <- card$table
  vapply(card$slots, function(rows) max(table$points[rows][table$n[rows] > 0]), 0)
}

find_reasons <- function(card, points, n_rows, n_reasons) {
  # The first column loses nothing, and stands for no reason.
  lost <- do.call(cbind, c(list(double(n_rows)), Map(`-`, best_points(card), points)))
  reasons <- vector("list", n_reasons)
  for (k in seq_len(n_reasons)) {
    worst <- max.col(lost, "first")
    reasons[[k]] <- c(NA_character_, names(points))[worst]
    lost[cbind(seq_len(n_rows), worst)] <- 0
  }
  rlang::set_names(reasons, paste0("reason_", seq_len(n_reasons)))
}
