#' Calibration curve
#'
#' Shows whether probabilities can be taken at face value: of the rows that were given about 10%,
#' were about 10% events? It groups the rows into bins by their prediction, and gives each bin's
#' mean prediction and observed event rate. A bin includes its upper end, and the first includes 0.
#' Equal predictions stay together, and empty bins are left out.
#'
#' `method = "corp"` needs no choice of bins. It fits the best curve that never falls (an isotonic
#' regression of the outcome on the predictions). Its band shows where that curve would lie if the
#' model were calibrated, from 200 simulations that neither use nor disturb R's random numbers.
#'
#' Sampling weights or a `group` change how much the rows tell, and the intervals and the band allow
#' for that by using effective counts.
#'
#' @inheritParams metric_auc
#' @inheritParams test_auc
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
                              weights = NULL, event = NULL, na_rm = FALSE, closed = "right",
                              group = NULL) {
  check_choice(method, c("width", "quantile", "corp"))
  check_number(level, min = 0, max = 0.999999)
  models <- lapply(model_scores(prob), function(prob) {
    probability_rows(truth, prob, weights, event, na_rm, group = group)
  })
  is_corp <- method == "corp"
  curves <- lapply(models, function(rows) {
    table <- if (is_corp) corp_bins(rows) else bin_probabilities(rows, bins, method, closed)
    new_data_frame(c(table, rate_limits(rows, table, is_corp || closed == "left", level)))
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
  table <- rates_by_bin(rows, interval_numbers(rows$score, cuts, closed))
  ends <- list(lower = c(0, cuts)[table$bin], upper = c(cuts, 1)[table$bin])
  new_data_frame(c(table[1], ends, table[-1]))
}

# The bins that have weight.
rates_by_bin <- function(rows, bin) {
  counts <- cbind(1, rows$is_event, rows$score)
  sums <- sum_by_group(if (is.null(rows$weights)) counts else counts * rows$weights, bin)
  used <- which(sums[, 1] > 0)
  n <- sums[used, 1]
  new_table(
    bin = used, n = n, events = sums[used, 2], predicted = sums[used, 3] / n,
    observed = sums[used, 2] / n
  )
}

corp_bins <- function(rows) {
  pools <- isotonic_pools(rows)
  table <- rates_by_bin(rows, interval_numbers(rows$score, pools$lower[-1], "left"))
  new_data_frame(c(table[1], pools[c("lower", "upper")], table[-1]))
}

# The rows' bins in a `table` of them.
curve_bins <- function(rows, table, is_left_closed = FALSE) {
  table$bin[interval_numbers(rows$score, table$lower[-1], if (is_left_closed) "left" else "right")]
}

rate_limits <- function(rows, table, is_left_closed, level) {
  x <- list(events = table$events, n = table$n, tilt = 1)
  if (!are_independent(rows)) {
    x <- bin_evidence(rows, curve_bins(rows, table, is_left_closed), table)
  }
  limits <- lapply(wilson_interval(x$events / x$n, x$n, level), tilted, 1 / x$tilt)
  list(conf_low = limits$low, conf_high = limits$high)
}

# Narrow bins stand for the rows, so that the cost does not grow with them.
consistency_band <- function(rows, level) {
  units <- unit_weights(rows)
  tilt <- units[[2]] / units[[1]]
  # The band is drawn for the sample as it was taken, and its odds are then put back.
  if (!are_independent(rows)) {
    effect <- group_effect(rows, rows$is_event - rows$score)
    rows$weights <- row_weights(rows) / units[2L - rows$is_event] / effect
  }
  bins <- bin_probabilities(rows, 1000, "quantile")
  # Rounding the running total keeps the sum right when a bin is worth less than one row.
  n <- diff(c(0, pmax(round(cumsum(bins$n)), 1)))
  bins <- take_rows(bins, n > 0)
  n <- n[n > 0]
  curves <- with_own_seed(1, replicate(200, simplify = FALSE, {
    events <- as.double(stats::rbinom(length(n), n, tilted(pmin(bins$predicted, 1), tilt)))
    pools <- pool_violators_cpp(events, n - events)
    rep(tilted(pools$events / pools$n, 1 / tilt), diff(c(0, pools$last)))
  }))
  limits <- apply(do.call(cbind, curves), 1, stats::quantile, (1 + c(-1, 1) * level) / 2)
  new_table(predicted = bins$predicted, low = limits[1, ], high = limits[2, ])
}

probability_histogram <- function(rows, width) {
  table <- rates_by_bin(rows, as.integer(ceiling(rows$score / width)) + (rows$score == 0))
  new_table(lower = (table$bin - 1) * width, upper = table$bin * width, share = prop.table(table$n))
}

#' @export
print.prepline_calibration <- function(x, ...) {
  writeLines(sprintf("Calibration of the event %s", attr(x, "event")))
  NextMethod()
}
