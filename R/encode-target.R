#' Replace levels by the mean of the outcome, without leaking it
#'
#' Replaces each level by its event rate or mean outcome, shrunk towards the overall one:
#' `(sum + m * overall) / (n + m)`. An outcome with several classes gives a column
#' `<column>_<class>` for each.
#'
#' Training rows get codes from the other folds alone, and so do the overall mean and `m` behind
#' those codes: nothing in a row's code depends on its own outcome. Later steps learn from these
#' codes, and [predict()][predict.prepline_recipe] returns them for the training table. Other rows
#' get codes from all the training rows.
#'
#' Missing is a level of its own. Unseen levels, and missing values where training had none, get
#' the overall mean. Columns that an earlier step made from the outcome are refused, or passed over
#' if the step was given no columns and has others to take.
#'
#' @inheritParams drop_nzv
#' @param smoothing `m`, in rows. By default it is estimated for each column by empirical Bayes, as
#'   the variance within levels over the variance between their true means.
#' @param folds The number of folds, up to 100, or the name of a column that gives each row's fold.
#' @param group The name of a column, such as a client's key, whose rows must share a fold.
#' @param seed Decides the folds. R's own random numbers are neither used nor disturbed.
#' @return A step for [fit_recipe()]. Its table has a row for each `level` of each `column`, and for
#'   each `class` if there are several, with `n`, the raw `rate`, the `code`, and the column's
#'   `prior` and `smoothing`.
#' @references Micci-Barreca, D. (2001). A preprocessing scheme for high-cardinality categorical
#'   attributes in classification and prediction problems. *SIGKDD Explorations*, 3, 27-32.
#' @family encoders
#' @examples
#' rec <- fit_recipe(weight ~ feed, chickwts, encode_target())
#' tidy(rec, "encode_target")
#' head(predict(rec, chickwts))
#' predict(rec, data.frame(feed = c("horsebean", "barley")))
#' @export
encode_target <- function(..., smoothing = NULL, folds = 5, group = NULL, seed = 1) {
  if (!is.null(smoothing)) check_number(smoothing, min = 0)
  folding <- fold_options(rlang::enquo(folds), rlang::enquo(group), seed)
  new_step("encode_target", rlang::enquos(...), c(list(smoothing = smoothing), folding))
}

encode_target_method <- list(
  accepts = function(options) category_kinds,
  needs_outcome = TRUE,
  derives = TRUE,
  cross_fitted = TRUE,
  fields = function() {
    list(
      column = character(), level = character(), n = double(), rate = double(), code = double(),
      prior = double(), smoothing = double()
    )
  },
  fit = function(source, columns, options) {
    outcome <- source$outcome
    folds <- plan_folds(source, options, "encode_target", is_kept = TRUE)
    summaries <- source_levels(source, columns, by_outcome = TRUE, folds = folds)
    check_fold_sums(summaries[[1]]$sums, outcome, folds)
    means <- shrink_means_cpp(
      lapply(summaries, `[[`, "sums"),
      list(measure = outcome_measure(outcome), n_folds = folds$count, strength = options$smoothing),
      thread_count()
    )
    sizes <- lengths(lapply(summaries, `[[`, "levels"))
    gather_fits(
      Map(target_codes, columns, summaries, means, list(outcome)),
      paste("coded", list_columns(columns, count_of(sizes, "level")), "in", folds$count, "folds"),
      folds = folds, replaced = if (outcome$type == "multiclass") columns
    )
  },
  plot = function(table, outcome) {
    table <- take_rows(table, order(match(table$column, table$column), -table$code))
    if (!is.null(table$class)) table$column <- paste0(table$column, "_", table$class)
    plot_levels(table, table$code, "Code")
  }
)

target_codes <- function(column, summary, means, outcome) {
  sums <- pool_folds(summary$sums, outcome)
  n <- sums_weight(sums, outcome)
  center <- outcome$center %||% 0
  classes <- if (outcome$type == "multiclass") outcome$classes
  fits <- lapply(if (outcome$type == "binary") 2 else seq_len(ncol(means$full)), function(k) {
    codes <- means$full[, k] + center
    table <- new_table(
      column = column, level = c(summary$levels, NA), class = classes[k], n = n,
      rate = if (is.null(classes)) sums_rate(sums, outcome) else sums[, k] / n,
      code = codes[seq_along(n)], prior = codes[[length(codes)]], smoothing = means$strength
    )
    op <- op_lookup(
      column, summary$levels, codes,
      fold_values = unlist(lapply(means$by_fold, function(fold) fold[, k] + center)),
      output = paste(c(column, classes[k]), collapse = "_")
    )
    list(op = op, table = take_rows(table, n > 0))
  })
  gather_fits(fits, NULL)
}
