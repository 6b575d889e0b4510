#' Fill in missing values
#'
#' Most models cannot take missing values. This step replaces `NA` and `NaN` by a value learned from
#' the training rows, such as the median, and leaves every other cell as it is. Numbers come back as
#' doubles. Text, factors and logicals keep their type, and levels that training did not have stay
#' as they are.
#'
#' A column that was entirely missing in training is filled with 0, `FALSE` or `"missing"`, with a
#' warning that names it.
#'
#' @inheritParams drop_nzv
#' @param method What to fill with. By default it is `"constant"` if `value` is given, and otherwise
#'   the median for numbers and the mode for the rest.
#'
#'   * `"median"`, `"mean"`, `"min"` or `"max"` of the finite values, for numbers.
#'   * `"mode"`: the commonest value; in a tie, the one that sorts first.
#'   * `"constant"`: `value`.
#'   * `"below"` or `"above"`: a number well outside the training range, so that a tree can split
#'     those rows off. It lies the range's width plus 1 beyond the range: for values from 10 to 30,
#'     it is -11 or 51.
#'   * `"level"`: a level of its own, `"missing"`, for text and factors.
#'   * `"chaid"`: a level whose outcome is like that of the missing rows. [merge_chaid()] groups the
#'     levels by their outcome, and the commonest level in the missing rows' group is used. If they
#'     join no group, they get a level of their own. If no levels differ significantly, they get the
#'     mode.
#'   * `"neighbours"`: the mean of the `k` most similar training rows. Rows are compared on those of
#'     the step's columns that both have, after standardising. The fit stores up to 5,000 training
#'     rows for each column that had missing values. Other columns, and rows with nothing to
#'     compare, get the median.
#' @param value The value to fill with, for `method = "constant"`: a number, a string, or `TRUE` or
#'   `FALSE`, for columns of that type.
#' @param by Names of categorical columns to fill within: `by = region` fills a missing income with
#'   the median of the row's region. They need not be predictors. With several, each combination is
#'   a group, and missing counts as a level. A group that had no values in training gets the overall
#'   fill.
#' @param k The number of similar rows to average, for `method = "neighbours"`.
#' @param indicators Whether to add a 0/1 column `<column>_missing` for each column that had missing
#'   values in training, to mark the rows that were filled. If that name is taken, `_2` is added to
#'   it.
#' @param if_complete With `"median"`, numeric columns that had no missing values in training are
#'   filled with their median, whatever the `method`. Use it with `"below"` or `"above"`, since the
#'   model has never seen such a value in those columns.
#' @return A step for [fit_recipe()]. Its table has a row for each `column`, with the `method`, the
#'   overall fill as a number (`value`) or as a `level`, and `n_missing` in training.
#' @references Gruzdev, A. (2023). *Preliminary Data Preparation in Python*, volume 2, part 3,
#'   section 12.
#' @family cleaning steps
#' @examples
#' rec <- fit_recipe(~., airquality, impute_missing(indicators = TRUE))
#' tidy(rec, "impute_missing")
#' head(predict(rec, airquality))
#' @export
impute_missing <- function(..., method = NULL, value = NULL, by = NULL, k = 5, indicators = FALSE,
                           if_complete = NULL) {
  method <- method %||% if (is.null(value)) "auto" else "constant"
  check_choice(method, names(fill_kinds))
  if (method != "constant" && !is.null(value)) {
    stop_argument("method", "\"constant\" when `value` is given", method)
  }
  is_plain <- rlang::is_bare_atomic(value, n = 1) && length(constant_kinds(value)) > 0
  if (method == "constant" && (!is_plain || is.na(value))) {
    stop_argument("value", "one number, string, TRUE or FALSE", value)
  }
  by <- capture_columns(rlang::enquo(by), "by", is_optional = TRUE)
  if (!is.null(resolve_column(by, character()))) {
    check_choice(method, c("auto", "median", "mean", "min", "max", "mode"))
  }
  check_number(k, min = 1, whole = TRUE)
  check_flag(indicators)
  if (!is.null(if_complete)) check_choice(if_complete, "median")
  options <- list(
    method = method, value = unname(value), by = by, k = k, indicators = indicators,
    if_complete = if_complete
  )
  new_step("impute_missing", rlang::enquos(...), options)
}

fill_kinds <- local({
  labels <- c("text", "factor", "ordered")
  numbers <- c("median", "mean", "min", "max", "below", "above", "neighbours")
  any <- c("number", labels, "logical")
  c(
    list(auto = any, mode = any, constant = any, level = labels, chaid = labels),
    rlang::rep_named(numbers, list("number"))
  )
})

constant_kinds <- function(value) {
  switch(mode(value),
    numeric = "number",
    character = c("text", "factor", "ordered"),
    logical = "logical"
  )
}

define_step("impute_missing",
  accepts = function(options) {
    method <- options$method
    if (method == "constant") constant_kinds(options$value) else fill_kinds[[method]]
  },
  needs_outcome = function(options) options$method == "chaid",
  consults = function(options) options$by,
  repairs = TRUE,
  why = "most models cannot take a missing value",
  fields = list(
    column = character(), method = character(), value = double(), level = character(),
    n_missing = double()
  ),
  fit = function(source, columns, options) {
    kinds <- unname(source_kinds(source, columns))
    is_number <- kinds == "number"
    table <- stack_tables(list(
      number_fills(source, columns[is_number], options),
      category_fills(source, columns[!is_number], options)
    ))
    table <- fill_empty_columns(take_rows(table, match(columns, table$column)), kinds)
    fills <- fill_ops(table, kinds, levels_of(source, columns))
    gappy <- columns[table$n_missing > 0]
    local <- if (options$method == "neighbours") {
      neighbour_fills(source, columns, gappy, options$k)
    } else if (!is.null(options$by)) {
      group_fills(source, setdiff(columns, options$by), options)
    }
    flags <- if (options$indicators) missing_indicators(source, gappy)
    notes <- paste("with", ifelse(is_number, format_number(signif(table$value, 4)), table$level))
    if (!is.null(local)) notes[] <- paste("by", toString(options$by %||% "neighbours"))
    list(
      ops = c(flags, local$ops, fills), hidden = local$hidden, table = table,
      indicators = op_outputs(flags), summary = fill_summary(columns, notes, table$n_missing > 0),
      idle = columns[table$n_missing == 0 & kinds %in% c("number", "text")]
    )
  },
  plot = function(table, outcome) plot_columns(table, table$n_missing, "Missing values in training")
)

fill_ops <- function(table, kinds, declared) {
  ops <- new_column_ops("fill", table$column, "number", value = table$value)
  for (i in which(kinds != "number")) {
    level <- table$level[[i]]
    ops[[i]] <- keeping_kind(op_fill(table$column[[i]], level), kinds[[i]], c(declared[[i]], level))
  }
  ops
}

fill_summary <- function(columns, notes, has_gaps) {
  line <- c(
    if (any(has_gaps)) paste("fills", list_columns(columns[has_gaps], notes[has_gaps])),
    if (!all(has_gaps)) paste("stands by for", count_of(sum(!has_gaps), "complete column"))
  )
  structure(paste(line, collapse = "; "), notes = column_notes("fills", columns, notes))
}

missing_indicators <- function(source, columns) {
  outputs <- unused_names(paste0(columns, "_missing", recycle0 = TRUE), source)
  Map(function(column, kind, output) {
    value <- tree_column(column, if (kind != "number") character())
    op_expression(output, tree_call("is.na", list(value)))
  }, columns, source_kinds(source, columns), outputs, USE.NAMES = FALSE)
}
