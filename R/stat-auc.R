#' An interval for the AUC, and a test of two models
#'
#' Uses the variance of DeLong, DeLong and Clarke-Pearson. Two models scored on the same rows are
#' compared in a paired, two-sided test. Each class needs at least two rows; otherwise the error is
#' `NA`.
#'
#' @inheritParams metric_all
#' @param score Numbers that are higher for events, or a list of two models' scores with their
#'   names.
#' @param other A second model's scores for the same rows. With `na_rm`, a row that either model
#'   lacks is left out for both.
#' @return A data frame with a row for each model, and for two a row for their `difference`: the
#'   `estimate`, `std_error`, `conf_low` and `conf_high`, and the `statistic` and `p_value` against
#'   an AUC of 0.5 or no difference.
#' @references DeLong, E. R., DeLong, D. M. and Clarke-Pearson, D. L. (1988). Comparing the areas
#'   under two or more correlated receiver operating characteristic curves. *Biometrics*, 44,
#'   837-845.
#' @family tests
#' @examples
#' risk <- fitted(glm(case ~ spontaneous + induced, binomial, infert))
#' test_auc(infert$case, list(both = risk, one = infert$spontaneous))
#' @export
test_auc <- function(truth, score, other = NULL, weights = NULL, event = NULL, na_rm = FALSE,
                     level = 0.95) {
  check_number(level, min = 0, max = 0.999999)
  scores <- if (is.list(score)) model_scores(score) else list(score = score)
  scores <- c(scores, if (!is.null(other)) list(other = other))
  if (length(scores) > 2) stop_argument("score", "the scores of two models at most", score)
  models <- paired_rows(truth, scores, weights, event, na_rm)
  rankings <- lapply(models, rank_rows)
  estimate <- pluck_all(rankings, "auc", 0)
  variance <- vapply(rankings, auc_variance, 0, USE.NAMES = FALSE)
  limits <- vapply(rankings, auc_interval, c(0, 0), level, USE.NAMES = FALSE)
  if (length(scores) == 2) {
    estimate[[3]] <- estimate[[1]] - estimate[[2]]
    differences <- placements(models[[1]]) - placements(models[[2]])
    variance[[3]] <- placement_variance(differences, models[[1]])
    limits <- cbind(limits, normal_interval(estimate[[3]], sqrt(variance[[3]]), level))
  }
  gap <- estimate - c(0.5, 0.5, 0)[seq_along(estimate)]
  statistic <- ifelse(gap == 0 & variance == 0, 0, gap / sqrt(variance))
  new_table(
    term = c(names(scores), "difference")[seq_along(estimate)], estimate = estimate,
    std_error = sqrt(variance), conf_low = limits[1, ], conf_high = limits[2, ],
    statistic = statistic, p_value = 2 * stats::pnorm(-abs(statistic))
  )
}

# scored_rows() for each of the named `scores`, on the rows that all of them have.
paired_rows <- function(truth, scores, weights, event, na_rm) {
  Map(check_numbers_for, scores, list(truth), names(scores))
  if (isTRUE(na_rm)) truth[Reduce(`|`, lapply(scores, is.na))] <- NA
  Map(function(x, arg) scored_rows(truth, x, weights, event, na_rm, arg), scores, names(scores))
}

normal_interval <- function(estimate, error, level) {
  estimate + c(-1, 1) * stats::qnorm((1 + level) / 2) * error
}

auc_variance <- function(ranking) {
  if (min(ranking$events, ranking$others) > 1) ranking$variance else NA_real_
}

auc_interval <- function(ranking, level) {
  pmin(pmax(normal_interval(ranking$auc, sqrt(auc_variance(ranking)), level), 0), 1)
}

# For each row, the share of the other class that it is ranked rightly against.
placements <- function(rows) {
  tally <- tally_rows(rows)
  at <- pmax(findInterval(-rows$score, -tally$score), 1)
  above <- function(n) ((cumsum(n) - n / 2) / sum(n))[at]
  ifelse(rows$is_event == 1, 1 - above(tally$others), above(tally$events))
}

placement_variance <- function(x, rows) {
  weights <- rows$weights %||% rep(1, length(x))
  sum(vapply(0:1, function(class) {
    w <- weights * (rows$is_event == class)
    if (sum(w) > 1) row_mean((x - row_mean(x, w))^2, w) / (sum(w) - 1) else NA
  }, 0))
}
