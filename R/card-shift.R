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
    x <- current_fit(x)
    return(with_calibrator(x, shift_event_rate(x$calibrator %||% unit_calibrator(x), from, to)))
  }
  if (inherits(x, "prepline_calibrator")) {
    x <- current_fit(x)
    return(shifted_calibrator(x, from %||% x[["rate"]], to))
  }
  ratios <- rate_ratios(from, to, if (is_by_class(x)) x)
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

shifted_calibrator <- function(x, from, to) {
  ratios <- rate_ratios(from, to, NULL)
  if (n_scores(x) > 1) stop_argument("x", "a calibrator of two classes", x)
  x$program$ops <- c(x$program$ops, list(op_formula(
    "probability", quote(p * event / (p * event + (1 - p) * other)),
    p = "probability", other = ratios[[1]], event = ratios[[2]]
  )))
  if (x$method == "shift") x$table <- stack_tables(list(x$table, new_table(from = from, to = to)))
  x$rate <- as.double(to)
  x
}
