#' Add statistics of each row's group
#'
#' Lets a model compare a row with its peers, by adding a statistic of its group, such as the mean
#' income in the client's region. The statistics are learned from the training rows, and named
#' `<column>_<statistic>_by_<keys>`, as in `income_mean_by_region`. Missing values of the column are
#' skipped. Rows where `by` is missing form a group of their own.
#'
#' You can also take statistics of the outcome. So that no row sees its own outcome, the training
#' rows are then divided into parts (folds), and each gets the statistic of the other folds. With
#' `time` in [fit_recipe()], it gets that of the earlier periods, and the first period gets its own
#' overall statistic. For the outcome's mean consider [encode_target()], which also allows for small
#' groups being unreliable.
#'
#' Statistics of the outcome replace the `by` columns as predictors. This is because a model that
#' saw both could work out the outcome: within a group, the other folds' mean is low exactly where
#' the row's own fold is high. Later steps can still name the `by` columns, and `keep` in
#' [predict()][predict.prepline_recipe] returns them.
#'
#' @inheritParams encode_target
#' @param ... The columns to summarise, by name or with [tidyselect][tidyselect::language]. You may
#'   name the outcome. If you give none, the step takes every numeric predictor that is not in `by`.
#' @param by The columns whose combinations are the groups.
#' @param statistics What to compute, such as `"mean"`, `"median"`, `"sd"` or `"count"`: any
#'   statistics of [add_rolling()] except `"change"`, `"cov"` and `"cor"`.
#' @inheritParams add_rolling
#' @param unseen The value for a group that training lacked, or in which the statistic is undefined.
#'   By default, the statistic of all the training rows; for a count or a sum, 0.
#' @param seed The seed for dividing the rows into folds.
#' @return A step for [fit_recipe()]. Its table has a row for each `output` and `group`, with the
#'   `column`, the group's `n` values and the `value`.
#' @inherit add_lags references
#' @family feature steps
#' @examples
#' step <- add_group_stats(hp, by = cyl, statistics = c("mean", "sd"))
#' tidy(fit_recipe(mpg ~ hp + cyl, mtcars, step), 1)
#' @export
add_group_stats <- function(..., by, statistics = "mean", probs = c(0.25, 0.75), unseen = NULL,
                            folds = 5, group = NULL, seed = 1) {
  by <- capture_columns(rlang::enquo(by), "by")
  check_choices(statistics, group_statistics)
  check_numbers(probs, min = 0, max = 1)
  if (!is.null(unseen) && !isTRUE(is.na(unseen))) check_number(unseen)
  new_step("add_group_stats", rlang::enquos(...), c(
    list(by = by, statistics = statistics, probs = probs, unseen = unseen),
    fold_options(rlang::enquo(folds), rlang::enquo(group), seed)
  ))
}

define_step("add_group_stats",
  accepts = "number",
  reads_outcome = "if named",
  skips_indicators = TRUE,
  why = "a row can be compared with its peers",
  fields = list(
    column = character(), output = character(), group = character(), n = double(),
    value = double()
  ),
  fit = function(source, columns, options) {
    check_key_columns(source, options$by)
    columns <- setdiff(columns, options$by)
    if (length(columns) == 0) {
      return(NULL)
    }
    outcome <- source_outcome(source)
    is_outcome <- columns %in% outcome$column
    if (any(is_outcome)) check_outcome(outcome, "add_group_stats")
    folds <- if (any(is_outcome)) plan_folds(source, options, "add_group_stats", is_kept = TRUE)
    key <- hidden_name(paste("group", toString(options$by)), source)
    ops <- key_ops(source, options$by, key)
    fits <- Map(function(column, is_outcome) {
      view <- numeric_view(source, column, "add_group_stats")
      grouped <- source_with_columns(source, c(ops, view$ops), numbers = view$column)
      means <- all(options$statistics == "mean")
      found <- source_grouped_rows(grouped, key, view$column, if (is_outcome) folds, means)
      group_results(column, key, found$keys, found$rows, if (is_outcome) folds, options)
    }, columns, is_outcome)
    fit <- gather_fits(fits, NULL)
    by_output <- take_rows(fit$table, !duplicated(fit$table$output))
    result <- feature_result(c(ops, fit$ops), by_output, folds = folds)
    is_derived <- fit$table$column %in% c(columns[is_outcome], source$state$derived)
    result$derived <- unique(fit$table$output[is_derived])
    if (any(is_outcome)) {
      result$retired <- options$by
      result$summary[] <- paste0(result$summary, ", in place of ", list_some(options$by))
    }
    replace(result, "table", list(fit$table))
  },
  plot = function(table, outcome) {
    table[c("column", "level")] <- table[c("output", "group")]
    plot_levels(table, table$value, "Value")
  }
)

# `keys` and `rows` are those of source_grouped_rows().
group_results <- function(column, key, keys, rows, folds, options) {
  describe <- function(rows, statistic, probability) {
    values <- describe_groups(rows$x, rows$group, length(keys), statistic, probability, rows$n)
    overall <- options$unseen %||% if (statistic %in% c("count", "sum")) {
      0
    } else {
      describe_groups(rows$x, rep(1L, nrow(rows)), 1, statistic, probability, rows$n)
    }
    values[is.na(values)] <- overall
    c(values, overall, overall)
  }
  variants <- statistic_variants(options$statistics, options$probs)
  if (!is.null(folds) && length(unique(rows$fold[!is.na(rows$x)])) < 2) {
    stop_argument("folds", "such that two have rows", options$folds)
  }
  others <- lapply(seq_len(folds$count %||% 0), learnable_rows, rows, folds)
  counts <- describe(rows, "count", NULL)[seq_along(keys)]
  labels <- key_text(keys)
  gather_fits(Map(function(statistic, probability, label) {
    output <- paste(c(column, label, "by", options$by), collapse = "_")
    values <- describe(rows, statistic, probability)
    fold_values <- unlist(lapply(others, function(part) {
      # A total of fewer rows is scaled up to all of them.
      growth <- if (statistic %in% c("count", "sum")) sum(rows$n) / sum(part$n) else 1
      values <- describe(part, statistic, probability)
      if (isTRUE(attr(part, "is_own"))) values[] <- values[[length(values)]]
      values * c(rep(growth, length(keys)), 1, 1)
    }))
    list(
      op = op_lookup(key, keys, values, fold_values = fold_values, output = output),
      table = new_table(
        column = column, output = output, group = labels, n = counts,
        value = values[seq_along(keys)]
      )
    )
  }, variants$statistic, variants$probability, variants$label), NULL)
}

# The rows that a fold may learn from. The earliest have none before them, so they get those of
# their own period, marked `is_own`, from which only an overall statistic may be taken.
learnable_rows <- function(fold, rows, folds) {
  among <- function(is_chosen) rows$fold %in% which(is_chosen)
  is_other <- among(other_folds(folds, fold))
  if (is.null(folds$time) || any(is_other & !is.na(rows$x))) {
    return(take_rows(rows, is_other))
  }
  is_own <- among(fold_periods(folds) <= fold_periods(folds)[[fold]])
  structure(take_rows(rows, is_own | !any(is_own & !is.na(rows$x))), is_own = TRUE)
}
