#' Calibration curve
#'
#' Compares predicted probabilities with observed event rates. Bins are (a, b], with 0 in the first.
#' Equal predictions stay together, and empty bins are left out.
#'
#' The CORP curve needs no choice of bins: it is the isotonic regression of the outcome on the
#' predictions. Its band is where the curve of a calibrated model would lie, from 200 simulations
#' that neither use nor disturb R's random numbers.
#'
#' @inheritParams metric_auc
#' @param prob Predicted probabilities of the event, or a named list or data frame of them, one for
#'   each model.
#' @param bins The number of bins.
#' @param method `"width"` for bins of equal width, `"quantile"` for bins of about equal size, or
#'   `"corp"`.
#' @param level The confidence level of the Wilson interval for each rate, or of the band.
#' @param closed Which edge belongs to a bin: `"right"` or `"left"`.
#' @return A data frame with the `model` if there are several, and a row for each `bin`: its `lower`
#'   and `upper` ends, `n`, `events`, the mean `predicted` probability, and the `observed` rate with
#'   `conf_low` and `conf_high`. For `"corp"` the bins are the curve's level stretches, and the band
#'   is the attribute `band`. `plot()` draws it against the diagonal, above a histogram of the
#'   predictions, as a ggplot.
#' @references Dimitriadis, T., Gneiting, T. and Jordan, A. I. (2021). Stable reliability diagrams
#'   for probabilistic classifiers. *PNAS*, 118, e2016191118.
#' @family curves
#' @examples
#' risk <- fitted(glm(case ~ spontaneous + induced + age, binomial, infert))
#' curve_calibration(infert$case, risk, bins = 5, method = "quantile")
#' plot(curve_calibration(infert$case, list(fitted = risk, squared = risk^2), method = "corp"))
#' @export
curve_calibration <- function(truth, prob, bins = 10, method = "width", level = 0.95,
                              weights = NULL, event = NULL, na_rm = FALSE, closed = "right") {
  check_choice(method, c("width", "quantile", "corp"))
  check_number(level, min = 0, max = 0.999999)
  models <- lapply(model_scores(prob), function(prob) {
    probability_rows(truth, prob, weights, event, na_rm)
  })
  is_corp <- method == "corp"
  curves <- lapply(models, function(rows) {
    table <- if (is_corp) corp_bins(rows) else bin_probabilities(rows, bins, method, closed)
    interval <- wilson_interval(table$observed, table$n, level)
    new_data_frame(c(table, list(conf_low = interval$low, conf_high = interval$high)))
  })
  width <- min(diff(pretty(c(0, vapply(models, function(rows) max(rows$score), 0)), 40)), 0.025)
  as_result(
    stack_models(curves), "prepline_calibration", event = models[[1]]$event,
    histogram = stack_models(lapply(models, probability_histogram, width)),
    band = if (is_corp) stack_models(lapply(models, consistency_band, level))
  )
}

probability_cuts <- function(rows, bins, method) {
  check_number(bins, min = 1, max = 10000, whole = TRUE)
  cuts <- seq_len(bins - 1) / bins
  if (method == "width") {
    return(cuts)
  }
  source_quantile_cuts(memory_source(list2DF(rows["score"]), rows$weights), "score", cuts)[[1]]
}

bin_probabilities <- function(rows, bins, method, closed = "right") {
  check_choice(closed, c("right", "left"))
  cuts <- probability_cuts(rows, bins, method)
  table <- rates_by_bin(rows, findInterval(rows$score, cuts, left.open = closed == "right") + 1L)
  ends <- list(lower = c(0, cuts)[table$bin], upper = c(cuts, 1)[table$bin])
  new_data_frame(c(table[1], ends, table[-1]))
}

# The bins that have weight.
rates_by_bin <- function(rows, bin) {
  sums <- sum_by_group(cbind(1, rows$is_event, rows$score) * (rows$weights %||% 1), bin)
  used <- which(sums[, 1] > 0)
  n <- sums[used, 1]
  new_table(
    bin = used, n = n, events = sums[used, 2], predicted = sums[used, 3] / n,
    observed = sums[used, 2] / n
  )
}

corp_bins <- function(rows) {
  pools <- isotonic_pools(rows)
  table <- rates_by_bin(rows, pmax(findInterval(rows$score, pools$lower), 1L))
  new_data_frame(c(table[1], pools[c("lower", "upper")], table[-1]))
}

# Narrow bins stand for the rows, so that the cost does not grow with them.
consistency_band <- function(rows, level) {
  bins <- bin_probabilities(rows, 1000, "quantile")
  n <- pmax(round(bins$n), 1)
  curves <- with_own_seed(1, replicate(200, simplify = FALSE, {
    events <- as.double(stats::rbinom(length(n), n, pmin(bins$predicted, 1)))
    pools <- pool_violators_cpp(events, n - events)
    rep(pools$events / pools$n, diff(c(0, pools$last)))
  }))
  limits <- apply(do.call(cbind, curves), 1, stats::quantile, (1 + c(-1, 1) * level) / 2)
  new_table(predicted = bins$predicted, low = limits[1, ], high = limits[2, ])
}

probability_histogram <- function(rows, width) {
  table <- rates_by_bin(rows, as.integer(pmax(ceiling(rows$score / width), 1)))
  new_table(lower = (table$bin - 1) * width, upper = table$bin * width, share = prop.table(table$n))
}

wilson_interval <- function(rate, n, level) {
  z <- stats::qnorm((1 + level) / 2)
  middle <- (rate + z^2 / (2 * n)) / (1 + z^2 / n)
  half <- z * sqrt(rate * (1 - rate) / n + z^2 / (4 * n^2)) / (1 + z^2 / n)
  list(low = pmax(middle - half, 0), high = pmin(middle + half, 1))
}

#' @export
print.prepline_calibration <- function(x, ...) {
  writeLines(sprintf("Calibration of the event %s", attr(x, "event")))
  NextMethod()
}
