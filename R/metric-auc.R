#' Area under the ROC curve
#'
#' The chance that an event has a higher score than a non-event, where a tie counts half. The
#' direction is never guessed: scores that rank backwards give less than 0.5.
#'
#' @param truth The observed outcome, with two values. The event is 1, `TRUE`, or the second level
#'   of a factor, unless `event` names it.
#' @param score Numbers that are higher for events.
#' @param weights Frequency weights, one for each row.
#' @param event The value of `truth` that counts as the event. Text, and numbers other than 0 and 1,
#'   need it.
#' @param na_rm Whether to leave out rows with a missing truth or score. Otherwise they are an
#'   error.
#' @return A number from 0 to 1.
#' @family metrics
#' @examples
#' metric_auc(c(0, 0, 1, 1), c(0.1, 0.6, 0.4, 0.9))
#' metric_auc(c("good", "bad", "good"), c(0.2, 0.7, 0.4), event = "bad")
#' @export
metric_auc <- function(truth, score, weights = NULL, event = NULL, na_rm = FALSE) {
  area <- area_under_roc_cpp(scored_rows(truth, score, weights, event, na_rm))
  if (is.na(area)) stop_one_class()
  area
}

# Twice the AUC less one, from the weights of events and non-events at each score.
grouped_gini <- function(score, events, others) {
  is_event <- rep(1:0, each = length(score))
  rows <- list(is_event = is_event, score = c(score, score), weights = as.double(c(events, others)))
  2 * area_under_roc_cpp(rows) - 1
}
