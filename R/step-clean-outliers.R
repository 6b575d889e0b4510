#' Clip extreme values
#'
#' Keeps a few extreme values from dominating a model. The step learns a lower and an upper bound
#' from each column's finite training values, and replaces any value beyond a bound by that bound.
#' No row is removed, and missing stays missing. If the bounds would make a column constant, as for
#' a 0/1 column that is rarely 1, its training minimum and maximum are used instead.
#'
#' @inheritParams drop_nzv
#' @param method Where the bounds lie:
#'
#'   * `"quantile"`: at the quantiles `probs`, by default 0.01 and 0.99.
#'   * `"order"`: like `"quantile"`, but at actual training values. With 200 rows and the default
#'     `probs`, the two lowest values are raised to the third lowest, and likewise at the top.
#'   * `"fence"`: as for a box plot's whiskers. They lie beyond the quantiles `probs` (by default
#'     0.25 and 0.75), by `k` (by default 1.5) times the distance between those.
#'   * `"sd"`: `k` (by default 3) standard deviations from the mean.
#'   * `"mad"`: `k` (by default 3) times the median absolute deviation, [mad()], from the median.
#' @param probs,k The lower and upper probabilities, and the multiplier, that `method` uses.
#' @param side Whether to clip `"both"` ends, or only the `"lower"` or `"upper"` one.
#' @param if_better Whether to clip a column only if that clearly improves a linear or logistic
#'   regression of the outcome on the numeric predictors. In the other columns, or in all if there
#'   is no outcome, only infinite values are changed: they become the training minimum or maximum.
#' @return A step for [fit_recipe()]. Its table has a row for each `column`, with its `lower` and
#'   `upper` bounds and the `share` of training rows beyond them.
#' @references Gruzdev, A. (2023). *Preliminary Data Preparation in Python*, volume 2, part 3,
#'   section 13.
#' @family reshaping steps
#' @examples
#' rec <- fit_recipe(~., data.frame(x = c(1:9, 100)), clip_outliers(method = "fence"))
#' tidy(rec, "clip_outliers")
#' @export
clip_outliers <- function(..., method = "quantile", probs = NULL, k = NULL, side = "both",
                          if_better = FALSE) {
  check_choice(method, c("quantile", "order", "fence", "sd", "mad"))
  probs <- probs %||% if (method == "fence") c(0.25, 0.75) else c(0.01, 0.99)
  if (!is.numeric(probs) || length(probs) != 2 || !isTRUE(all(diff(c(0, probs, 1)) >= 0))) {
    stop_argument("probs", "two ascending numbers from 0 to 1", probs)
  }
  k <- k %||% if (method == "fence") 1.5 else 3
  check_number(k, min = 0)
  check_choice(side, c("both", "lower", "upper"))
  check_flag(if_better)
  options <- list(
    method = method, probs = as.double(probs), k = k, side = side, if_better = if_better
  )
  new_step("clip_outliers", rlang::enquos(...), options)
}

define_step("clip_outliers",
  accepts = "number",
  skips_indicators = TRUE,
  repairs = TRUE,
  why = "a few extreme values would dominate a linear model",
  fields = list(column = character(), lower = double(), upper = double(), share = double()),
  fit = function(source, columns, options) {
    prebins <- finite_prebins(source, columns, sort(c(options$probs, 0.5)))
    bounds <- outlier_bounds(source, columns, prebins, options)
    is_flat <- !(bounds[1, ] < bounds[2, ]) %in% TRUE
    bounds[, is_flat] <- vapply(prebins[is_flat], prebin_range, double(2))
    lower <- or_else(if (options$side == "upper") bounds[1, ] * NA else bounds[1, ], -Inf)
    upper <- or_else(if (options$side == "lower") bounds[2, ] * NA else bounds[2, ], Inf)
    table <- new_table(column = columns, lower = lower, upper = upper, share = 0)
    ops <- bounded_ops(table, quote(pmin(pmax(x, lower), upper)))
    is_clipped <- rep(TRUE, length(columns))
    if (isTRUE(options$if_better)) {
      ends <- vapply(prebins, prebin_range, double(2))
      is_clipped <- (ends[1, ] < lower | ends[2, ] > upper) %in% TRUE
      is_clipped[is_clipped] <- ops_that_help(source, ops[is_clipped])
      ops[!is_clipped] <- bounded_ops(
        new_table(column = columns, lower = ends[1, ], upper = ends[2, ])[!is_clipped, ],
        quote(ifelse(abs(x) == Inf, pmin(pmax(x, lower), upper), x))
      )
      table[!is_clipped, c("lower", "upper")] <- list(-Inf, Inf)
    }
    clipped <- take_rows(table, is_clipped)
    beyond <- bounded_ops(clipped, quote(coalesce(x < lower | x > upper, 0)))
    table$share[is_clipped] <- source_moments(source_with_ops(source, beyond), clipped$column)$mean
    notes <- sprintf("%.4g to %.4g", clipped$lower, clipped$upper)
    is_finite <- vapply(prebins, function(x) sum(x$apart[1:2, ]) == 0, TRUE)
    list(
      ops = ops, table = table, summary = noted("clipped", clipped$column, notes),
      idle = columns[!is_clipped & is_finite]
    )
  },
  plot = function(table, outcome) plot_columns(table, table$share, "Share of training rows clipped")
)

bounded_ops <- function(table, formula) {
  Map(function(column, lower, upper) {
    op_expression(column, as_tree(formula, x = column, lower = lower, upper = upper))
  }, table$column, table$lower, table$upper, USE.NAMES = FALSE)
}

# A matrix with each column's lower and upper bound.
outlier_bounds <- function(source, columns, prebins, options) {
  quantiles <- function(prebins, p) c(prebin_quantiles(prebins, p))
  around <- function(low, high, spread) rbind(low - options$k * spread, high + options$k * spread)
  low <- quantiles(prebins, options$probs[[1]])
  high <- quantiles(prebins, options$probs[[2]])
  switch(options$method,
    quantile = rbind(low, high),
    order = vapply(prebins, order_bounds, double(2), options$probs),
    fence = around(low, high, high - low),
    sd = {
      moments <- source_moments(source, columns)
      around(moments$mean, moments$mean, sqrt(moments$squares / pmax(moments$n - 1, 1)))
    },
    mad = {
      median <- quantiles(prebins, 0.5)
      gaps <- Map(function(column, median) {
        op_formula(column, quote(abs(x - m)), x = column, m = median)
      }, columns, median, USE.NAMES = FALSE)
      deviation <- c(source_quantiles(source_with_ops(source, gaps), columns, 0.5))
      around(median, median, 1.4826 * deviation)
    }
  )
}

order_bounds <- function(prebins, probs) {
  n <- sum(prebins$sums)
  outside <- floor(c(probs[[1]], 1 - probs[[2]]) * n + 1e-9)
  c(prebin_quantiles(list(prebins), probs, c(outside[[1]] + 1, n - outside[[2]])))
}
