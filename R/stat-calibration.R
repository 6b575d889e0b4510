#' Test whether probabilities are calibrated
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
#' `decompose_score()` splits a score into `miscalibration - discrimination + uncertainty`, by the
#' CORP curve of [curve_calibration()]. Miscalibration is what the best monotone repair would save
#' on these rows.
#'
#' @inheritParams curve_calibration
#' @param bins The number of groups for Hosmer and Lemeshow's test.
#' @param level The confidence level.
#' @param in_sample Whether a logistic model was fitted on these same rows, which takes two degrees
#'   of freedom from that test.
#' @param metric `"brier"` or `"log_loss"`.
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
                             level = 0.95, in_sample = FALSE) {
  check_number(level, min = 0, max = 0.999999)
  check_flag(in_sample)
  stack_models(lapply(model_scores(prob), function(prob) {
    rows <- probability_rows(truth, prob, weights, event, na_rm)
    table <- stack_tables(list(
      recalibration_tests(rows), ratio_test(rows), hosmer_lemeshow(rows, bins, in_sample),
      spiegelhalter(rows)
    ))
    half <- stats::qnorm((1 + level) / 2) * table$std_error
    table[c("conf_low", "conf_high")] <- list(table$estimate - half, table$estimate + half)
    table
  }))
}

# The statistic is normal unless it has degrees of freedom.
test_row <- function(test, statistic, df = NA, estimate = NA, std_error = NA) {
  if (is.nan(statistic)) statistic <- NA
  p_value <- if (is.na(df)) {
    2 * stats::pnorm(-abs(statistic))
  } else if (df > 0) {
    stats::pchisq(statistic, df, lower.tail = FALSE)
  }
  numbers <- list(
    estimate = estimate, std_error = std_error, conf_low = NA, conf_high = NA,
    statistic = statistic, df = df, p_value = p_value %||% NA
  )
  new_data_frame(c(list(test = test), lapply(numbers, as.double)))
}

recalibration_tests <- function(rows) {
  tally <- tally_rows(rows)
  logit <- stats::qlogis(pmin(pmax(tally$score, 1e-15), 1 - 1e-15))
  shift <- fit_tally(tally, cbind(rep(1, length(logit))), offset = logit)
  error <- sqrt(1 / drop(shift$sums$information))
  intercept <- test_row("intercept", shift$coefficients / error, NA, shift$coefficients, error)
  if (is_separated(tally)) {
    return(stack_tables(list(intercept, test_row("slope", NA), test_row("joint", NA, 2))))
  }
  line <- fit_tally(tally, cbind(1, logit))
  errors <- sqrt(diag(solve(line$sums$information, tol = 0)))
  gain <- tally_deviance(tally, logit) - line$sums$deviance
  slope <- line$coefficients[[2]]
  stack_tables(list(
    intercept, test_row("slope", (slope - 1) / errors[[2]], NA, slope, errors[[2]]),
    test_row("joint", max(gain, 0), 2, line$coefficients[[1]], errors[[1]])
  ))
}

ratio_test <- function(rows) {
  w <- rows$weights %||% 1
  expected <- sum(w * rows$score)
  ratio <- sum(w * rows$is_event) / expected
  error <- sqrt(sum(w * rows$score * (1 - rows$score))) / expected
  test_row("ratio", (ratio - 1) / error, NA, ratio, error)
}

hosmer_lemeshow <- function(rows, bins, in_sample) {
  x <- bin_probabilities(rows, bins, "quantile")
  terms <- x$n * (x$observed - x$predicted)^2 / (x$predicted * (1 - x$predicted))
  test_row("hosmer_lemeshow", sum(terms, na.rm = TRUE), max(nrow(x) - 2 * in_sample, 0))
}

spiegelhalter <- function(rows) {
  w <- rows$weights %||% 1
  p <- rows$score
  spread <- sqrt(sum(w * (1 - 2 * p)^2 * p * (1 - p)))
  test_row("spiegelhalter", sum(w * (rows$is_event - p) * (1 - 2 * p)) / spread)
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
