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
  check_card(card)
  if (!is.null(calibrator)) {
    if (!is_calibrator(calibrator)) stop_argument("calibrator", "a fitted calibrator", calibrator)
    check_fit(calibrator)
    check_suits_card(calibrator, card)
  }
  card$calibrator <- calibrator
  card
}

check_suits_card <- function(calibrator, card) {
  classes <- class_labels(card$recipe$outcome$classes)
  problem <- if (length(calibrator$inputs) > 1 || !are_probabilities(calibrator$range)) {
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

# The operations that take the column `name` through a two-class calibrator.
calibration_ops <- function(calibrator, name) {
  if (!is.null(calibrator)) {
    c(
      list(op_expression(calibrator$inputs, tree_column(name))), calibrator$ops,
      list(op_expression(name, tree_column(calibrator$outputs)))
    )
  }
}

#' Shift probabilities to another event rate
#'
#' A model that was trained on an undersampled or oversampled table predicts for that table's event
#' rate. This multiplies its odds so that they hold at another rate, which is exact if rows were
#' sampled by their class alone.
#'
#' @param x Probabilities of the event; a matrix of them with a column for each class; a scorecard,
#'   whose points stay as they are; or a two-class calibrator.
#' @param from The event rate in the training rows, or the share of each class. A scorecard or a
#'   calibrator knows its own.
#' @param to The same for the rows to be predicted.
#' @return Shifted probabilities, or a scorecard or calibrator that gives them. `NA` stays `NA`.
#' @family calibration
#' @examples
#' shift_event_rate(c(0.2, 0.5, 0.9), from = 0.5, to = 0.02)
#' @export
shift_event_rate <- function(x, from = NULL, to) {
  if (missing(to)) stop_argument("to", "the rate in the rows to be predicted", NULL)
  if (is_card(x)) {
    check_card(x)
    x$calibrator <- x[["calibrator"]] %||% unit_calibrator(x)
    x$calibrator <- shift_event_rate(x$calibrator, from, to)
    return(x)
  }
  if (is_calibrator(x)) from <- from %||% x[["rate"]]
  ratios <- rate_ratios(from, to, if (is_by_class(x)) x)
  if (is_calibrator(x)) {
    return(shifted_calibrator(x, ratios, from, to))
  }
  if (is_by_class(x)) {
    x <- score_matrix(x, "x")
    check_probabilities(x)
    x <- x * rep(ratios, each = nrow(x))
    return(x / rowSums(x))
  }
  if (!is.numeric(x)) stop_argument("x", "probabilities, a scorecard or a calibrator", x)
  check_probabilities(x)
  x * ratios[[2]] / (x * ratios[[2]] + (1 - x) * ratios[[1]])
}

# For each class, its new share over its old one. Without a `matrix` the event is the second of two.
rate_ratios <- function(from, to, matrix) {
  shares <- Map(function(rate, arg) {
    if (is.null(matrix)) {
      check_number(rate, min = 1e-12, max = 1 - 1e-12, arg = arg)
      return(c(1 - rate, rate))
    }
    if (!is.null(names(rate)) && !is.null(colnames(matrix))) {
      rate <- rate[colnames(score_matrix(matrix, "x"))]
    }
    if (!is.numeric(rate) || length(rate) != ncol(matrix) || !all(is.finite(rate) & rate > 0)) {
      stop_argument(arg, "a share above 0 for each class", rate)
    }
    as.vector(rate)
  }, list(from, to), c("from", "to"))
  shares[[2]] / shares[[1]]
}

unit_calibrator <- function(card) {
  fit <- list(
    table = new_table(from = double(), to = double()),
    ops = list(op_expression("probability", tree_column("score")))
  )
  classes <- class_labels(card$recipe$outcome$classes)
  new_calibrator("shift", "logit", fit, classes, card$table$rate[[1]], card$statistics$n, c(0, 1))
}

shifted_calibrator <- function(x, ratios, from, to) {
  if (length(x$inputs) > 1) stop_argument("x", "a calibrator of two classes", x)
  tree <- as_tree(
    quote(p * event / (p * event + (1 - p) * other)),
    p = tree_column(x$outputs), other = ratios[[1]], event = ratios[[2]]
  )
  x$ops <- c(x$ops, list(op_expression(x$outputs, tree)))
  if (x$method == "shift") x$table <- stack_tables(list(x$table, new_table(from = from, to = to)))
  x$rate <- as.double(to)
  x
}
