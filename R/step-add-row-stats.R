most_median_columns <- 100

#' Add statistics across columns
#'
#' Summarises several related columns within each row, such as the mean of six monthly balances or
#' the number of unanswered questions. Each statistic gives a column `<name>_<statistic>`. Missing
#' values are skipped, and `TRUE` counts as 1. If all of a row's values are missing, a sum or count
#' is 0 and anything else is `NA`.
#'
#' @inheritParams drop_nzv
#' @param statistics Any of `"mean"`, `"sum"`, `"min"`, `"max"`, `"range"`, `"sd"`, `"median"` (of
#'   up to 100 columns), and the counts `"count"`, `"missing"`, `"zeros"` and `"positive"`.
#' @param name The start of the new names.
#' @param weights A weight for each column, used by the sum and the mean.
#' @param normalize Whether a weighted mean is divided by the sum of the weights, as usual. With
#'   `FALSE` it is divided by the number of values.
#' @inherit add_calendar return
#' @references Gruzdev, A. (2023). *Preliminary Data Preparation in Python*, volume 2, part 3,
#'   section 16.1.6.
#' @family feature steps
#' @examples
#' owns <- data.frame(house = c(1, 0, 1), car = c(TRUE, FALSE, NA), land = c(1, 0, 0))
#' step <- add_row_stats(statistics = c("sum", "missing"), name = "assets")
#' predict(fit_recipe(~., owns, step), owns)
#' @export
add_row_stats <- function(..., statistics = "mean", name = "row", weights = NULL,
                          normalize = TRUE) {
  check_choices(statistics, c(names(row_formulas), "median"))
  check_string(name)
  if (!is.null(weights) && !(is.numeric(weights) && all(is.finite(weights)))) {
    stop_argument("weights", "numbers", weights)
  }
  check_flag(normalize)
  options <- list(
    statistics = statistics, name = name, weights = unname(weights), normalize = normalize
  )
  new_step("add_row_stats", rlang::enquos(...), options)
}

# In the totals of row_totals().
row_formulas <- rlang::exprs(
  mean = weighted / divisor, sum = weighted, count = count, missing = size - count, zeros = zeros,
  positive = positive, min = ifelse(count > 0, low, NA), max = ifelse(count > 0, high, NA),
  range = ifelse(count > 0, high - low, NA), sd = ifelse(count > 1, sqrt(squares / (count - 1)), NA)
)

define_step("add_row_stats",
  !!!feature_traits,
  accepts = c("number", "logical"),
  why = "related columns can tell more together",
  fit = function(source, columns, options) {
    weights <- options$weights %||% rep(1, length(columns))
    if (length(weights) != length(columns)) stop_argument("weights", "one for each column", weights)
    kinds <- source_kinds(source)
    trees <- lapply(columns, function(column) number_leaf(list(column = column), kinds))
    totals <- row_totals(source, trees, weights, options)
    outputs <- paste0(options$name, "_", options$statistics)
    ops <- Map(function(statistic, output) {
      if (statistic == "median") {
        return(row_median_ops(source, trees, totals$trees$count, output))
      }
      list(chain_op(output, row_formulas[[statistic]], totals, size = length(trees)))
    }, options$statistics, outputs, USE.NAMES = FALSE)
    features <- paste(options$statistics, "of", list_some(columns))
    table <- new_table(column = columns[[1]], output = outputs, feature = features)
    feature_result(c(totals$ops, unlist(ops, recursive = FALSE)), table)
  }
)

row_totals <- function(source, trees, weights, options) {
  named <- function(name) hidden_name(paste(options$name, name), source)
  center <- as_tree(quote(a / b), a = named("plain"), b = named("count"))
  across <- function(formula, call = "+") {
    function() {
      terms <- Map(function(x, w) as_tree(formula, x = x, w = w, center = center), trees, weights)
      tree_call(call, terms)
    }
  }
  totals <- list(
    count = across(quote(!is.na(x))), plain = across(quote(coalesce(x, 0))),
    weighted = across(quote(coalesce(w * x, 0))),
    divisor = across(if (options$normalize) quote(w * !is.na(x)) else quote(!is.na(x))),
    zeros = across(quote(coalesce(x == 0, 0))), positive = across(quote(coalesce(x > 0, 0))),
    low = across(quote(coalesce(x, Inf)), "pmin"), high = across(quote(coalesce(x, -Inf)), "pmax"),
    squares = across(quote(ifelse(is.na(x), 0, (x - center)^2)))
  )
  # On a wide table each total is a long formula.
  needed <- c("count", unlist(lapply(row_formulas[options$statistics], all.vars)))
  if ("squares" %in% needed) needed <- c(needed, "plain")
  totals <- lapply(totals[names(totals) %in% needed], function(build) build())
  names <- vapply(names(totals), named, "")
  list(ops = unname(Map(op_expression, names, totals)), trees = lapply(names, tree_column))
}

# The k-th value is the least of those that at least k values do not exceed.
row_median_ops <- function(source, trees, count, output) {
  fix <- "Use the mean."
  stop_past_limit(output, length(trees), most_median_columns, "columns behind its median", fix)
  ranks <- lapply(seq_along(trees), function(i) {
    terms <- lapply(trees, function(y) as_tree(quote(coalesce(y <= x, 0)), x = trees[[i]], y = y))
    op_expression(hidden_name(paste(output, i), source), tree_call("+", terms))
  })
  kth <- function(k) {
    tree_call("pmin", Map(function(x, rank) {
      as_tree(bquote(ifelse(rank >= .(k), x, Inf)), x = x, rank = rank$output, count = count)
    }, trees, ranks))
  }
  middle <- quote(ifelse(n > 0, a / 2 + b / 2, NA))
  low <- kth(quote(count / 2))
  high <- kth(quote((count + 1) / 2))
  c(ranks, list(op_formula(output, middle, n = count, a = low, b = high)))
}
