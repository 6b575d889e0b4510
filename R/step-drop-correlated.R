#' Drop columns that are strongly correlated with others
#'
#' Strongly correlated columns say much the same, and make a linear model's coefficients unstable.
#' This step drops numeric columns until no pair has an absolute Pearson correlation above `cutoff`.
#' From each such pair it drops the column that is more correlated with all the rest, as in
#' `caret::findCorrelation()`.
#'
#' Each correlation uses the rows where both columns are finite. Constant columns stay, and a pair
#' that shares only a handful of rows (under 10, and under half the table) counts as uncorrelated.
#' The step takes at most 5,000 columns.
#'
#' @inheritParams drop_nzv
#' @param cutoff The largest absolute correlation to allow.
#' @param exact Whether to look again at the remaining columns after each drop, which tends to drop
#'   fewer. As in caret, the default is `TRUE` for under 100 columns.
#' @return A step for [fit_recipe()]. Its table has a row for each `column`, with `dropped`,
#'   `reason`, and its `correlation` with a `partner`: the column that caused it to be dropped, or
#'   if it was kept, the one most correlated with it.
#' @references Kuhn, M. (2008). Building predictive models in R using the caret package. *Journal of
#'   Statistical Software*, 28(5).
#' @family filters
#' @examples
#' rec <- fit_recipe(mpg ~ ., mtcars, drop_correlated(cutoff = 0.85))
#' tidy(rec, "drop_correlated")
#' @export
drop_correlated <- function(..., cutoff = 0.9, exact = NULL) {
  check_number(cutoff, min = 0, max = 1)
  if (!is.null(exact)) check_flag(exact)
  new_step("drop_correlated", rlang::enquos(...), list(cutoff = cutoff, exact = exact))
}

define_step("drop_correlated",
  accepts = "number",
  fields = filter_fields(partner = character(), correlation = double()),
  fit = function(source, columns, options) {
    check_pair_limit(columns, "drop_correlated")
    correlations <- source_correlations(source, columns)
    varies <- which(is.finite(diag(correlations)))
    strength <- abs(correlations[varies, varies, drop = FALSE])
    strength[rows_outside_cpp(strength, 0, 1)] <- 1
    strength[nan_rows_cpp(strength)] <- 0
    strength[cbind(seq_along(varies), seq_along(varies))] <- 0
    find <- if (options$exact %||% (length(varies) < 100)) find_correlated_cpp else find_at_once
    cause <- find(strength, options$cutoff)
    partner <- rep(NA_integer_, length(columns))
    if (length(varies) > 1) {
      partner[varies] <- varies[ifelse(cause > 0, cause, max.col(strength, "first"))]
    }
    partner[which(partner == seq_along(columns))] <- NA
    correlation <- correlations[cbind(seq_along(columns), partner)]
    reason <- sprintf("r = %.2f with %s", correlation, columns[partner])
    reason[!seq_along(columns) %in% varies[cause > 0]] <- NA
    filter_result(columns, reason, partner = columns[partner], correlation = correlation)
  },
  plot = function(table, outcome) {
    plot_filter(table, abs(table$correlation), "Absolute correlation with its partner")
  }
)

# In every pair above the cutoff the member with the larger mean goes, or on a tie the earlier.
find_at_once <- function(strength, cutoff) {
  means <- round(colMeans(strength), 11)
  pairs <- which(strength > cutoff, arr.ind = TRUE)
  goes <- pairs[, 1]
  other <- pairs[, 2]
  loses <- means[goes] > means[other] | (means[goes] == means[other] & goes < other)
  replace(integer(ncol(strength)), goes[loses], other[loses])
}
