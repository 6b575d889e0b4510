# Sums and statistics by group, and groups of equal rows.

column_sums <- function(x) .colSums(x, nrow(x), ncol(x))

# The rows of `sums` added up by group, where groups are numbered from 1 and may be empty.
sum_by_group <- function(sums, groups, n_groups = max(groups, 0)) {
  sum_by_group_cpp(sums, groups, n_groups)
}

# The distinct `values` of a vector as they first occur, and each element's `code` among them.
distinct_values <- function(x) {
  code <- vctrs::vec_group_id(if (inherits(x, "Date")) unclass(x) else x)
  list(values = x[first_rows_cpp(code, attr(code, "n"))], code = code)
}

# For each row, the first row that equals it. Values are compared exactly.
first_copies <- function(columns, n_rows) {
  first_copies_cpp(function(j) {
    x <- comparable(columns[[j]])
    if (is.matrix(x) || is.data.frame(x)) {
      first_copies(as_columns(as.data.frame(x)), n_rows)
    } else if (typeof(x) %in% c("double", "integer", "logical", "character")) {
      x
    } else {
      match(x, x)
    }
  }, length(columns), n_rows)
}

# From each row's first copy, the number of its group, in the order that the groups appear.
copy_numbers <- function(first) cumsum(first == seq_along(first))[first]

group_statistics <- c(
  "count", "sum", "mean", "median", "quantile", "min", "max", "range", "sd", "var", "skewness",
  "kurtosis", "mean_deviation", "median_deviation", "n_distinct", "mode"
)

# A statistic of `x` for each group from 1 to `n_groups`.
describe_groups <- function(x, groups, n_groups, statistic, probability = NULL, weights = NULL) {
  if (is.unsorted(groups)) {
    order <- order(groups, method = "radix")
    x <- x[order]
    groups <- groups[order]
    weights <- weights[order]
  }
  options <- list(statistic = statistic, probability = probability)
  describe_groups_cpp(x, groups, n_groups, as.double(weights), options)
}

# A row for each statistic, and for a quantile each probability, with its `label`.
statistic_variants <- function(statistics, probs) {
  statistic <- rep(statistics, ifelse(statistics == "quantile", length(probs), 1))
  probability <- replace(rep(0.5, length(statistic)), statistic == "quantile", probs)
  label <- ifelse(statistic == "quantile", paste0("q", format_number(100 * probability)), statistic)
  new_table(statistic = statistic, probability = probability, label = label)
}

row_mean <- function(x, weights) {
  if (is.null(weights)) mean(x) else stats::weighted.mean(x, weights)
}

adjusted_skewness <- function(skewness, n) skewness * sqrt(abs(n * (n - 1))) / (n - 2)

adjusted_kurtosis <- function(kurtosis, n) {
  ((n + 1) * (kurtosis - 3) + 6) * (n - 1) / ((n - 2) * (n - 3))
}

# How many of a step's folds each period has; see plan_folds(). Without a time there is one period.
folds_per_period <- function(folds) folds$count / (length(folds[["cuts"]]) + 1)
