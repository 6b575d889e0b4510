#' The best threshold for a metric or for costs
#'
#' Tries every distinct score, and predicting no event at all, which is the threshold `Inf`. Of
#' equally good thresholds the highest wins. Choose on other rows than those that the final model is
#' judged on.
#'
#' @inheritParams test_auc
#' @param metric What to optimise: `"youden"`, which is sensitivity plus specificity less one;
#'   `"corner"`, the distance of the ROC curve from (0, 1); `"accuracy"`, `"balanced_accuracy"`,
#'   `"f"`, `"mcc"` or `"kappa"`.
#' @param costs In place of `metric`, what a row costs in each cell of the confusion matrix, as in
#'   `c(fp = 1, fn = 5)`. `tp` and `tn` are 0 unless they are given.
#' @param beta For `"f"`; see [metric_f()].
#' @return A data frame of one row: the `threshold`, the metric's `value` or the mean cost of a row,
#'   and `tp`, `fp`, `fn` and `tn`.
#' @references Gruzdev, A. (2023). *Preliminary Data Preparation in Python*, volume 2, part 4,
#'   section 1.14.
#' @family metrics
#' @examples
#' risk <- fitted(glm(case ~ spontaneous + induced, binomial, infert))
#' best_threshold(infert$case, risk, "f")
#' best_threshold(infert$case, risk, costs = c(fp = 1, fn = 5))
#' @export
best_threshold <- function(truth, score, metric = "youden", costs = NULL, beta = 1, weights = NULL,
                           event = NULL, na_rm = FALSE) {
  check_choice(metric, c("youden", "corner", "f", names(table_rates)))
  check_number(beta, min = 0)
  if (!is.null(costs)) {
    check_named_numbers(costs, c("fp", "fn"), c("tp", "tn"))
    if (!missing(metric)) stop_argument("metric", "left out when there are `costs`", metric)
    metric <- "cost"
  }
  sums <- cumulate(tally_rows(scored_rows(truth, score, weights, event, na_rm)))
  x <- new_table(tp = sums$tp, fp = sums$fp)
  x[c("fn", "tn")] <- list(max(x$tp) - x$tp, max(x$fp) - x$fp)
  n <- max(x$tp) + max(x$fp)
  value <- switch(metric,
    cost = drop(as.matrix(x[names(costs)]) %*% costs) / n,
    youden = class_rates$sensitivity(x) - class_rates$false_positive_rate(x),
    corner = sqrt((1 - class_rates$sensitivity(x))^2 + class_rates$false_positive_rate(x)^2),
    f = class_rates$f(x, beta),
    table_rates[[metric]](
      cbind(x$tn, x$tp) / n, cbind(x$tn + x$fp, x$fn + x$tp) / n,
      cbind(x$tn + x$fn, x$fp + x$tp) / n
    )
  )
  value <- or_else(value, 0)
  loss <- if (metric %in% c("cost", "corner")) value else -value
  best <- which(loss <= min(loss) + 1e-13 * max(abs(loss)))[[1]]
  chosen <- list(threshold = sums$threshold[[best]], value = value[[best]])
  new_data_frame(c(chosen, take_rows(x, best)))
}

check_named_numbers <- function(x, needed, allowed = NULL, arg = rlang::caller_arg(x)) {
  is_sound <- is.numeric(x) && all(is.finite(x)) && rlang::is_dictionaryish(x) &&
    all(needed %in% names(x), names(x) %in% c(needed, allowed))
  if (!is_sound) stop_argument(arg, paste("numbers named", paste(needed, collapse = " and ")), x)
}

#' The rows on which two models disagree
#'
#' Each model accepts the rows that score below its threshold. The swap sets are those that only one
#' of them accepts, and they make the whole difference between the two.
#'
#' @inheritParams metric_auc
#' @param old,new Each model's scores, which are higher for events. Negate a scorecard's points.
#' @param thresholds A threshold for both models, or one for each.
#' @param approval In place of `thresholds`, the share of the rows that each accepts at most. Equal
#'   scores stay together.
#' @param profit What an accepted row earns, as in `c(good = 1, bad = -5)`.
#' @return A data frame with a row for each `set`: accepted by `"both"`, `"swapped out"` by the new
#'   model, `"swapped in"` by it, and accepted by `"neither"`. It has their `n`, `events` and
#'   `rate`, and with `profit` the `gain` from changing to the new model.
#' @references Gruzdev, A. (2023). *Preliminary Data Preparation in Python*, volume 2, part 4,
#'   section 1.14.
#' @family metrics
#' @examples
#' old <- fitted(glm(case ~ spontaneous + age, binomial, infert))
#' new <- fitted(glm(case ~ spontaneous + induced + parity + age, binomial, infert))
#' swap_set(infert$case, old, new, approval = 0.6, profit = c(good = 1, bad = -2))
#' @export
swap_set <- function(truth, old, new, thresholds = NULL, approval = NULL, profit = NULL,
                     weights = NULL, event = NULL, na_rm = FALSE) {
  if (is.null(thresholds) == is.null(approval)) {
    stop_prepline("argument", "Give either {.arg thresholds} or {.arg approval}.")
  }
  if (!is.null(profit)) check_named_numbers(profit, c("good", "bad"))
  models <- paired_rows(truth, list(old = old, new = new), weights, event, na_rm)
  if (is.null(thresholds)) {
    check_number(approval, min = 0, max = 1)
    thresholds <- vapply(models, approval_threshold, 0, approval)
  } else if (!is.numeric(thresholds) || anyNA(thresholds) || !length(thresholds) %in% 1:2) {
    stop_argument("thresholds", "one or two numbers", thresholds)
  }
  rejects <- Map(function(rows, threshold) rows$score >= threshold, models, thresholds)
  counts <- cbind(1, models$old$is_event) * (models$old$weights %||% 1)
  sums <- sum_by_group(counts, 1L + rejects$new + 2L * rejects$old, 4)
  new_table(
    set = swap_names, n = sums[, 1], events = sums[, 2],
    rate = ifelse(sums[, 1] > 0, sums[, 2] / sums[, 1], NA),
    gain = if (!is.null(profit)) {
      c(0, -1, 1, 0) * ((sums[, 1] - sums[, 2]) * profit[["good"]] + sums[, 2] * profit[["bad"]])
    }
  )
}

swap_names <- c("both", "swapped out", "swapped in", "neither")

approval_threshold <- function(rows, approval) {
  sums <- cumulate(tally_rows(rows))
  rejected <- (sums$tp + sums$fp) / max(sums$tp + sums$fp)
  sums$threshold[[which(rejected >= 1 - approval - 1e-12)[[1]]]]
}
