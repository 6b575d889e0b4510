#' Test whether probabilities are calibrated
#'
#' Probabilities are calibrated if they match what happens: of the rows that were given 10%, about
#' 10% are events. A small p-value here says that they are not.
#'
#' `test_calibration()` gives these rows, with `L` for the log odds of the predictions:
#'
#' | `test` | `estimate` | Ideal | Tested by |
#' |---|---|---|---|
#' | `intercept` | `a` in `a + L`; below 0 the predictions are too high | 0 | Wald's z |
#' | `slope` | `b` in `a + b * L`; below 1 they are too extreme | 1 | Wald's z |
#' | `joint` | That second model's `a` | 0 | The likelihood ratio of `a = 0` and `b = 1` |
#' | `ratio` | Observed over expected events | 1 | z |
#' | `hosmer_lemeshow` | | | Chi-square, over groups of about equal size |
#' | `spiegelhalter` | | | z for the Brier score, without groups |
#'
#' What cannot be estimated, such as the slope of constant or perfectly separating predictions, is
#' `NA`. In large samples even trivial faults are significant, so read the estimates.
#'
#' A sample with no event can be tested: read `ratio`, whose interval is Wilson's. Where fewer than
#' five events are expected, it and `spiegelhalter` take their p-values from Poisson's distribution.
#' Where the groups of `hosmer_lemeshow` expect very few events, its statistic and `df` are scaled
#' to allow for that. With sampling weights or a `group`, each variance is multiplied by its design
#' effect: how many times larger it is than for independent, unweighted rows.
#'
#' `decompose_score()` shows why a Brier score or log loss is what it is. It splits it into
#' `miscalibration - discrimination + uncertainty`, by the `"corp"` curve of [curve_calibration()].
#' Uncertainty is the loss from always predicting the overall rate. Discrimination is what the
#' model's ranking saves from that. Miscalibration is what the best correction that keeps the
#' ranking would save on these rows.
#'
#' @inheritParams curve_calibration
#' @param bins The number of groups for Hosmer and Lemeshow's test; with a `group`, up to 100.
#' @param level The confidence level.
#' @param in_sample Whether the probabilities come from a logistic model that was fitted on these
#'   same rows. Hosmer and Lemeshow's test then has two degrees of freedom fewer.
#' @param metric The score to split: `"brier"` or `"log_loss"`.
#' @return A data frame, with the `model` if there are several. The tests have `estimate`,
#'   `std_error`, `conf_low`, `conf_high`, `statistic`, `df` and `p_value`.
#' @references Cox, D. R. (1958). Two further applications of a model for binary regression.
#'   *Biometrika*, 45, 562-565.
#' @family tests
#' @examples
#' risk <- fitted(glm(case ~ spontaneous + induced + age, binomial, infert))
#' test_calibration(infert$case, risk^2)
#' decompose_score(infert$case, list(fitted = risk, squared = risk^2))
#' @export
test_calibration <- function(truth, prob, weights = NULL, event = NULL, na_rm = FALSE, bins = 10,
                             level = 0.95, in_sample = FALSE, group = NULL) {
  check_number(level, min = 0, max = 0.999999)
  check_flag(in_sample)
  if (!is.null(group)) check_number(bins, min = 1, max = 100, whole = TRUE)
  stack_models(lapply(model_scores(prob), function(prob) {
    rows <- probability_rows(truth, prob, weights, event, na_rm, group = group)
    stack_tables(list(
      recalibration_tests(rows, level), ratio_test(rows, level),
      hosmer_lemeshow(rows, bins, in_sample), spiegelhalter(rows)
    ))
  }))
}

# The statistic is normal unless it has degrees of freedom, or a p-value of its own.
test_row <- function(test, statistic, df = NA, estimate = NA, std_error = NA, limits = c(NA, NA),
                     p_value = NULL) {
  p_value <- p_value %||% if (is.na(df)) {
    2 * stats::pnorm(-abs(statistic))
  } else if (df > 0) {
    stats::pchisq(statistic, df, lower.tail = FALSE)
  }
  numbers <- list(
    estimate = estimate, std_error = std_error, conf_low = limits[[1]], conf_high = limits[[2]],
    statistic = statistic, df = df, p_value = p_value %||% NA
  )
  new_data_frame(c(list(test = test), lapply(numbers, function(x) as.double(or_else(x, NA)))))
}

bounded_logit <- function(p) stats::qlogis(pmin(pmax(p, 1e-15), 1 - 1e-15))

recalibration_tests <- function(rows, level) {
  tally <- tally_scores_cpp(rows, thread_count())
  logit <- bounded_logit(tally$score)
  if (sum(tally$events) == 0 || sum(tally$others) == 0) {
    # The best line then fits perfectly, with an infinite intercept.
    gain <- max(tally_deviance(tally, logit), 0) / design_effect(rows, 1)
    return(stack_tables(list(
      test_row("intercept", NA), test_row("slope", NA), test_row("joint", gain, 2)
    )))
  }
  shift <- fit_tally(tally, cbind(rep(1, length(logit))), offset = logit)
  intercept <- coefficient_test("intercept", shift, 1, 0, rows, level)
  if (is_separated(tally)) {
    return(stack_tables(list(intercept, test_row("slope", NA), test_row("joint", NA, 2))))
  }
  line <- fit_tally(tally, cbind(1, logit))
  # The design effect that matters is the one in the direction in which the line departs.
  departure <- line$coefficients[[1]] + (line$coefficients[[2]] - 1) * bounded_logit(rows$score)
  effect <- design_effect(rows, departure)
  gain <- max(tally_deviance(tally, logit) - line$sums$deviance, 0) / effect
  joint <- coefficient_test("joint", line, 1, 0, rows, level)
  p_value <- stats::pf(gain / 2, 2, sampling_df(rows, departure), lower.tail = FALSE)
  joint[c("statistic", "df", "p_value")] <- list(gain, 2, p_value)
  stack_tables(list(intercept, coefficient_test("slope", line, 2, 1, rows, level), joint))
}

# Wald's test that coefficient `k` is `ideal`. A fit of one coefficient has the slope 1.
coefficient_test <- function(test, fit, k, ideal, rows, level) {
  inverse <- solve(fit$sums$information, tol = 0)[, k]
  variance <- inverse[[k]]
  df <- group_df(rows)
  if (!are_independent(rows)) {
    logit <- bounded_logit(rows$score)
    fitted <- stats::plogis(fit$coefficients[[1]] + c(fit$coefficients, 1)[[2]] * logit)
    pull <- inverse[[1]] + c(inverse, 0)[[2]] * logit
    effect <- design_effect(rows, pull, fitted)
    variance <- if (df > 1e-9) variance * effect * (1 + 1 / df) else NA_real_
    df <- min(df, sampling_df(rows, pull, fitted))
  }
  x <- wald_test(fit$coefficients[[k]], ideal, variance, df, level)
  test_row(test, x$statistic, NA, x$estimate, x$std_error, c(x$conf_low, x$conf_high), x$p_value)
}

ratio_test <- function(rows, level) {
  w <- rows$weights %||% 1
  p <- rows$score
  expected <- sum(w * p)
  ratio <- sum(w * rows$is_event) / expected
  variance <- sum(w * p * (1 - p)) / expected^2
  effect <- design_effect(rows, 1)
  z <- (ratio - 1) / sqrt(variance * effect)
  rate <- row_mean(p, rows$weights)
  limits <- c(NA, NA)
  if (isTRUE(variance > 0)) {
    # The interval must hold at the estimate too, where sampled non-events may matter more.
    widest <- max(effect, design_effect(rows, 1, pmin(p * ratio, 1)))
    trials <- (1 - rate) / (rate * variance * widest)
    limits <- unlist(wilson_interval(ratio * rate, trials, level)) / rate
  }
  p_value <- rare_p_value(if (rate > 0.5) -z else z, rows)
  test_row("ratio", z, NA, ratio, sqrt(variance * effect), limits, p_value)
}

# The two-sided p-value of a `z` that rises with the count of the rarer class, if so few of that are
# expected that it is far from normal. The gamma function gives Poisson's tails at any count.
rare_p_value <- function(z, rows) {
  rate <- row_mean(rows$score, rows$weights)
  total <- sum(rows$weights %||% length(rows$score))
  expected <- min(rate, 1 - rate) * total / design_effect(rows, 1)
  if (expected >= 5 || !is.finite(z)) {
    return(NULL)
  }
  count <- max(expected + z * sqrt(expected), 0)
  tails <- c(stats::pgamma(expected, count), stats::pgamma(expected, count + 1, lower.tail = FALSE))
  min(2 * tails, 1)
}

hosmer_lemeshow <- function(rows, bins, in_sample) {
  bin <- interval_numbers(rows$score, probability_cuts(rows, bins, "quantile"))
  table <- rates_by_bin(rows, bin)
  x <- bin_evidence(rows, bin, table)
  p <- tilted(table$predicted, x$tilt)
  spread <- x$n * p * (1 - p)
  statistic <- sum((x$events - x$n * p)^2 / spread, na.rm = TRUE)
  # Satterthwaite's scaling, for the variance that rare events and shared groups add to the sum.
  sparse <- mean(((1 - 6 * p * (1 - p)) / spread)[spread > 0])
  is_sparse <- isTRUE(sparse > if (are_independent(rows)) 0.5 else 0)
  scale <- 1 + (if (is_sparse) sparse / 2 else 0) + bin_overlap(rows, bin) / nrow(table)
  test_row("hosmer_lemeshow", statistic / scale, max(nrow(table) - 2 * in_sample, 0) / scale)
}

# The sum of the squared correlations between different bins' residuals, which groups bring about.
bin_overlap <- function(rows, bin) {
  if (is.null(rows$group)) {
    return(0)
  }
  residual <- cbind(row_weights(rows) * (rows$is_event - rows$score))
  n_groups <- max(rows$group)
  totals <- sum_by_group(residual, (bin - 1L) * n_groups + rows$group, max(bin) * n_groups)
  products <- crossprod(matrix(totals, n_groups))
  squared <- products^2 / tcrossprod(diag(products))
  2 * sum(squared[upper.tri(squared)], na.rm = TRUE)
}

spiegelhalter <- function(rows) {
  w <- rows$weights %||% 1
  p <- rows$score
  spread <- sqrt(sum(w * (1 - 2 * p)^2 * p * (1 - p)) * design_effect(rows, 1 - 2 * p))
  z <- sum(w * (rows$is_event - p) * (1 - 2 * p)) / spread
  test_row("spiegelhalter", z, p_value = rare_p_value(z, rows))
}

#' @rdname test_calibration
#' @export
decompose_score <- function(truth, prob, weights = NULL, event = NULL, na_rm = FALSE,
                            metric = "brier") {
  check_choice(metric, c("brier", "log_loss"))
  # The score when each group is predicted by its own rate.
  least_score <- function(events, n) {
    q <- events / n
    loss <- if (metric == "brier") q * (1 - q) else -q * log(q) - (1 - q) * log1p(-q)
    row_mean(or_else(loss, 0), n)
  }
  stack_models(lapply(model_scores(prob), function(prob) {
    rows <- probability_rows(truth, prob, weights, event, na_rm)
    pools <- isotonic_pools(rows)
    score <- mean_losses(rows)[[metric]]
    repaired <- least_score(pools$events, pools$n)
    uncertainty <- least_score(sum(pools$events), sum(pools$n))
    new_table(
      score = score, miscalibration = max(score - repaired, 0),
      discrimination = max(uncertainty - repaired, 0), uncertainty = uncertainty
    )
  }))
}
