# The thresholds of monitor() and of the verdicts, and the tests that they share beside drift.

default_limits <- list(
  gini = 0.3, gini_drop = 0.2, calibration = 0.15, psi = 0.1, new_values = 0.005, reversed = 0,
  turns = 1, concentration = 0.3, leak_iv = 2, leak_r_squared = 0.8, alpha = 0.001
)

alarm_limits <- function(thresholds = NULL) {
  given <- as.list(thresholds)
  if (!rlang::is_dictionaryish(given) || !all(names(given) %in% names(default_limits))) {
    expected <- paste("a list with names among", toString(names(default_limits)))
    stop_argument("thresholds", expected, thresholds)
  }
  for (name in names(given)) {
    range <- if (name == "alpha") c(1e-12, 0.5) else c(0, Inf)
    check_number(given[[name]], range[[1]], range[[2]], arg = paste0("thresholds$", name))
  }
  replace(default_limits, names(given), given)
}

# The share of the weight below each value, where a tie counts half.
weighted_ranks <- function(x, weights) {
  rows <- list(is_event = integer(length(x)), score = -as.double(x), weights = as.double(weights))
  place_rows_cpp(rows, thread_count())$above
}

# How far the predictions miss the outcomes of some of the drift_rows(), `at`. Thirds are enough to
# show a wrong slope, which the total would hide, and few enough that chance adds little.
calibration_gap <- function(at, rows, predicted) {
  if (length(at) == 0) {
    return(list(gap = NA_real_, is_alarm = NA))
  }
  truth <- rows$outcome[at]
  predicted <- predicted[at]
  weights <- rows$counts[at, 2]
  # Two classes are first added up by prediction, of which a card has few.
  sums <- if (rows$is_number) {
    list(score = predicted, n = weights, miss = weights * (truth - predicted))
  } else {
    tally <- tally_scores_cpp(known_scores(rows, at, predicted), thread_count())
    n <- tally$events + tally$others
    list(score = tally$score, n = n, miss = tally$events - n * tally$score)
  }
  third_of <- function(ranks) interval_numbers(3 * ranks - 1e-9, 1:2)
  total <- sum(sums$n)
  ranks <- if (rows$is_number) {
    weighted_ranks(predicted, weights)
  } else {
    1 - (cumsum(sums$n) - sums$n / 2) / total
  }
  miss <- sum(abs(sum_by_group(cbind(sums$miss), third_of(ranks), 3))) / total
  expected <- sum(sums$n * sums$score) / total
  gap <- miss / if (rows$is_number) spread_of(truth, weights) else min(expected, 1 - expected)
  if (miss == 0) gap <- 0
  if (isTRUE(gap < rows$limits$calibration)) {
    return(list(gap = gap, is_alarm = FALSE))
  }
  group <- several_groups(rows, at)
  third <- third_of(weighted_ranks(predicted, weights))
  test <- if (rows$is_number) mean_error_p else event_rate_p
  p_value <- function(band) test(truth, predicted, weights, rows$is_sampling, band, group)
  is_alarm <- gap >= rows$limits$calibration &&
    isTRUE(2 * min(p_value(rep(1, length(at))), p_value(third)) < rows$limits$alpha)
  list(gap = gap, is_alarm = is_alarm)
}

several_groups <- function(rows, at) if (length(unique(rows$group[at])) > 1) rows$group[at]

# These two give the least p-value of any band, adjusted for the number of bands.
event_rate_p <- function(truth, predicted, weights, is_sampling, band, group) {
  if (is_sampling) weights <- sampling_weights(weights)
  tests <- test_grades(
    truth == 1, predicted, band, weights, alternative = "two.sided", group = group
  )
  min(tests$p_adjusted)
}

# The errors are not centred, and a band gets at least the variance of all the rows. Otherwise a
# band of a skewed outcome that happens to lack large values would seem certain.
mean_error_p <- function(truth, predicted, weights, is_sampling, band, group) {
  error <- truth - predicted
  squared <- if (is_sampling) weights^2 else weights
  pooled <- stats::weighted.mean(error^2, weights)
  z <- vapply(split(seq_along(band), band), function(at) {
    shared <- if (!is.null(group)) sum(rowsum((weights * error)[at], group[at])^2)
    variance <- max(sum(squared[at] * error[at]^2), sum(squared[at]) * pooled, shared)
    sum((weights * error)[at]) / sqrt(variance)
  }, 0)
  2 * length(z) * stats::pnorm(-max(abs(z)))
}

outside_of <- function(x, lower, upper, codes = NULL) {
  known <- special_matches_cpp(as.double(sort(c(codes, lower, upper))))$values
  rows <- rows_outside_cpp(x, lower, upper)
  rows <- rows[!x[rows] %in% known]
  list(rows = rows, values = x[rows], are_levels = FALSE)
}

# Of the `strangers` to a baseline of some `size`: each sample's `weight` of those that count as
# unseen, and the `values` that raise an alarm. If the rows and the baseline were alike, each row of
# a value would fall on either side in proportion to their sizes.
new_values <- function(rows, strangers, size) {
  n_samples <- length(rows$labels)
  at <- strangers$rows
  if (length(at) == 0) {
    return(list(weight = double(n_samples), values = rep(NA_character_, n_samples)))
  }
  weights <- evidence <- rows$counts[at, 1]
  totals <- rows$totals[, c(1, 1), drop = FALSE]
  if (rows$is_sampling) {
    counted <- (rows$counts[, 1] > 0) * (rows[["copies"]] %||% 1)
    totals[, 2] <- sum_by_group(cbind(counted), rows$sample, n_samples)
    evidence <- counted[at]
  }
  sample <- rows$sample[at]
  value <- match(strangers$values, strangers$values)
  is_heavy <- function(cell, weight, n) {
    sums <- function(x) c(rowsum(x, cell, reorder = FALSE))[match(cell, unique(cell))]
    count <- sums(evidence)
    # Any of the values that the two sides share could have been the one.
    chance <- (n + size) / pmax(count, 1) * (n / (n + size))^count
    sums(weights) >= rows$limits$new_values * weight & chance < rows$limits$alpha
  }
  is_code <- evidence > 0 & (
    is_heavy(value, sum(totals[, 1]), sum(totals[, 2])) |
      is_heavy((value - 1) * n_samples + sample, totals[sample, 1], totals[sample, 2])
  )
  counted <- weights * (is_code | strangers$are_levels)
  codes <- split(strangers$values[is_code], factor(sample[is_code], seq_len(n_samples)))
  list(
    weight = c(sum_by_group(cbind(counted), sample, n_samples)),
    values = vapply(codes, function(x) {
      x <- sort(unique(x), method = "radix")
      if (length(x) == 0) NA_character_ else list_some(if (is.numeric(x)) format_number(x) else x)
    }, "", USE.NAMES = FALSE)
  )
}
