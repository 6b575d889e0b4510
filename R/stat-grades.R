#' Test each rating grade's probability
#'
#' A rating grade is a group of rows that share a predicted probability, such as 2% of default. This
#' tests for each grade whether it had more events than that probability can explain, by a binomial
#' test.
#'
#' Among twenty sound grades, one would often fail by chance. So a grade is `rejected` by its
#' p-value after Holm's adjustment for many tests: the chance of rejecting any sound grade is then
#' at most `alpha`.
#'
#' With sampling weights, the test uses the sample's effective counts, and the probability that the
#' grade should have in such a sample; after undersampling it is exact. With a `group`, the counts
#' are reduced to allow for a group's rows being alike (divided by each grade's design effect).
#' Otherwise events must be independent.
#'
#' @inheritParams metric_auc
#' @inheritParams test_auc
#' @param prob The probability given to each row. A grade's is the mean over its rows.
#' @param grade Each row's grade, or up to 1,000 ascending cuts in [I()] that divide `prob` into
#'   grades (a, b]. By default, ten grades of about equal size.
#' @param alternative `"greater"` asks whether events are more frequent than the probability says;
#'   or `"less"`, or `"two.sided"`, as in [binom.test()].
#' @param alpha The level at which a grade is `rejected`.
#' @param adjust A method of [p.adjust()]; `"none"` judges each grade alone.
#' @param method `"binomial"` for the exact test, or `"jeffreys"` for the one that banking
#'   supervisors ask for. Its p-value is the chance that the true rate is at most the probability,
#'   under the beta distribution with half a row added to each class. It rejects a little more
#'   readily, so with few events its false alarms may pass `alpha`.
#' @return A data frame with a row for each `grade` that has rows: `n`, `events`, the `predicted`
#'   and `observed` rates, its own `p_value`, `p_adjusted`, and whether it is `rejected`.
#' @references Gruzdev, A. (2023). *Preliminary Data Preparation in Python*, volume 2, part 4,
#'   section 1.19.
#' @family tests
#' @examples
#' risk <- fitted(glm(case ~ spontaneous + induced, binomial, infert))
#' test_grades(infert$case, risk, grade = I(c(0.2, 0.4, 0.6)))
#' @export
test_grades <- function(truth, prob, grade = NULL, weights = NULL, event = NULL, na_rm = FALSE,
                        alternative = "greater", alpha = 0.05, group = NULL, adjust = "holm",
                        method = "binomial") {
  check_choice(method, c("binomial", "jeffreys"))
  check_choice(adjust, stats::p.adjust.methods)
  check_choice(alternative, c("greater", "less", "two.sided"))
  check_number(alpha, min = 0, max = 1)
  grade <- plain_column(grade)
  truth <- plain_column(truth)
  is_cut <- is.null(grade) || inherits(grade, "AsIs")
  if (!is_cut) {
    if (!is.atomic(grade) || length(grade) != length(truth)) {
      stop_argument("grade", "a grade for each row, or cuts in I()", grade)
    }
    known_rows(list(grade), "grade", na_rm)
    truth[is.na(grade)] <- NA
  } else if (!is.null(grade)) {
    check_cuts(unclass(grade), "grade")
  }
  rows <- probability_rows(truth, prob, weights, event, na_rm, group = group)
  if (is_cut) {
    cuts <- sort(unique(as.double(grade %||% probability_cuts(rows, 10, "quantile"))))
    labels <- interval_labels(signif(cuts, if (anyDuplicated(signif(cuts, 3))) 15 else 3))
    position <- interval_numbers(rows$score, cuts)
  } else {
    grade <- grade[!is.na(as.vector(truth)) & !is.na(prob) & plain_weights(weights %||% 1) > 0]
    labels <- sort(unique(grade), method = "radix")
    position <- match(grade, labels)
  }
  stop_past_limit("grade", length(labels), 1001, "grades", "Give cuts of `prob` in `I()`.")
  table <- rates_by_bin(rows, position)
  x <- bin_evidence(rows, position, table)
  test <- if (method == "jeffreys") jeffreys_p else binomial_p
  p_value <- mapply(test, x$events, x$n, tilted(pmin(table$predicted, 1), x$tilt), alternative)
  adjusted <- stats::p.adjust(p_value, adjust)
  rlang::inject(new_table(
    grade = labels[table$bin], !!!table[-1], p_value = p_value, p_adjusted = adjusted,
    rejected = adjusted < alpha
  ))
}

jeffreys_p <- function(events, n, p, alternative) {
  tail <- function(is_lower) stats::pbeta(p, events + 0.5, n - events + 0.5, lower.tail = is_lower)
  tails <- c(greater = tail(TRUE), less = tail(FALSE))
  c(tails, two.sided = 2 * min(tails))[[alternative]]
}

# Effective counts need not be whole. The beta function gives the binomial's tails at any count.
binomial_p <- function(events, n, p, alternative) {
  if (n > 0.5 && all(abs(c(events, n) - round(c(events, n))) < 1e-6)) {
    return(as.double(stats::binom.test(round(events), round(n), p, alternative)$p.value))
  }
  tails <- c(
    greater = if (events > 0) stats::pbeta(p, events, n - events + 1) else 1,
    less = if (events < n) stats::pbeta(p, events + 1, n - events, lower.tail = FALSE) else 1
  )
  if (alternative == "two.sided") min(2 * tails, 1) else tails[[alternative]]
}
