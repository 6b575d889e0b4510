#' Give a scorecard calibrated probabilities
#'
#' The card's probabilities then pass through the calibrator, in `predict()`, in SQL, in JSON and in
#' [monitor()]. Its points stay as they are. [update()] and [edit_bins()] change the model, so they
#' remove the calibrator, and say so.
#'
#' @param card A fitted scorecard.
#' @param calibrator A calibrator fitted on this card's uncalibrated probabilities, for rows that
#'   the card was not fitted on; or `NULL` to remove one.
#' @return The scorecard.
#' @family calibration
#' @examples
#' card <- fit_scorecard(case ~ spontaneous + induced, infert[c(TRUE, FALSE), ])
#' later <- infert[c(FALSE, TRUE), ]
#' card <- attach_calibrator(card, fit_calibrator(later$case, predict(card, later)))
#' head(predict(card, later))
#' @export
attach_calibrator <- function(card, calibrator) {
  card <- as_fit(card, "scorecard")
  if (!is.null(calibrator)) {
    calibrator <- checked_fit(calibrator, "calibrator")
    check_suits_card(calibrator, card)
  }
  with_calibrator(card, calibrator)
}

check_suits_card <- function(calibrator, card) {
  classes <- class_labels(card$recipe$outcome$classes)
  problem <- if (n_scores(calibrator) > 1 || !are_probabilities(calibrator$range)) {
    "The calibrator was not fitted on a vector of probabilities."
  } else if (identical(calibrator$classes, rev(classes)) || diff(predict(calibrator, 0:1)) < 0) {
    "The calibrator would reverse the card, whose event is {.val {classes[[2]]}}."
  } else if (!is.null(card$calibrator)) {
    "The card already has a calibrator; remove it with {.code attach_calibrator(card, NULL)}."
  }
  if (!is.null(problem)) {
    stop_prepline("argument", c(
      problem,
      i = "Fit the calibrator on {.code predict(card, data)}, with the card's {.arg event}."
    ))
  }
}

without_calibrator <- function(card) {
  if (!is.null(card[["calibrator"]])) {
    inform_prepline("calibrator", "The calibrator belongs to the old model, so it was removed.")
  }
  card$calibrator <- NULL
  card
}
