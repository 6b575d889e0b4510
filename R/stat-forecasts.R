#' Test whether two forecasts are equally accurate
#'
#' The Diebold-Mariano test, with the small-sample correction of Harvey, Leybourne and Newbold and a
#' two-sided p-value from Student's t. Rows must be in order of time. If the usual variance is not
#' positive at a longer horizon, Bartlett's weights are used, and `variance` says so.
#'
#' @inheritParams metric_rmse
#' @param first,second The two forecasts.
#' @param loss `"squared"`, `"absolute"` or `"percentage"` error, or a function of the truth and a
#'   forecast that gives each row's loss. A scaled error gives the same test as the absolute one.
#' @param horizon How many rows ahead the forecasts were made.
#' @return A data frame of one row: the mean `difference` in loss, which is negative if the first is
#'   better, the `statistic`, `df`, `p_value` and the kind of `variance`.
#' @references Diebold, F. X. and Mariano, R. S. (1995). Comparing predictive accuracy. *Journal of
#'   Business and Economic Statistics*, 13, 253-263.
#' @family tests
#' @examples
#' test_forecasts(AirPassengers[13:144], AirPassengers[1:132], AirPassengers[12:143])
#' @export
test_forecasts <- function(truth, first, second, loss = "squared", horizon = 1, na_rm = FALSE) {
  losses <- list(
    squared = function(truth, x) (truth - x)^2, absolute = function(truth, x) abs(truth - x),
    percentage = function(truth, x) ratio_of(truth - x, truth, list(guard = 0))
  )
  if (!is.function(loss)) {
    check_choice(loss, names(losses))
    loss <- losses[[loss]]
  }
  rows <- error_rows(truth, truth, NULL, na_rm, first = first, second = second)
  gap <- loss(rows$truth, rows$first) - loss(rows$truth, rows$second)
  n <- length(rows$truth)
  if (n < 2) stop_argument("truth", "at least two numbers", truth)
  if (length(gap) != n || !all(is.finite(gap))) stop_argument("loss", "finite in every row", gap)
  check_number(horizon, min = 1, max = n - 1, whole = TRUE)
  covariances <- c(stats::acf(gap, horizon - 1, "covariance", plot = FALSE)$acf)
  counted <- c(1, rep(2, horizon - 1))
  is_plain <- horizon == 1 || sum(counted * covariances) > 0
  if (!is_plain) counted <- counted * (1 - (seq_len(horizon) - 1) / horizon)
  correction <- (n + 1 - 2 * horizon + horizon * (horizon - 1) / n) / n
  statistic <- or_else(mean(gap) / sqrt(sum(counted * covariances) / n) * sqrt(correction), 0)
  new_table(
    difference = mean(gap), statistic = statistic, df = n - 1,
    p_value = 2 * stats::pt(-abs(statistic), n - 1),
    variance = if (is_plain) "plain" else "Bartlett"
  )
}
