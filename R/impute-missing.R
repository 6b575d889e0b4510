#' Fill in missing values
#'
#' Replaces `NA` and `NaN` by a value learned from the training rows, and leaves every other cell as
#' it is. Numbers come back as doubles; text, factors and logicals keep their type, and their unseen
#' levels.
#'
#' A column with nothing observed in training is filled with 0, `FALSE` or `"missing"`, with a
#' warning that names it.
#'
#' @inheritParams drop_nzv
#' @param method `"median"` or `"mean"` (of the finite values) for numbers; `"mode"`, where the
#'   least value wins a tie; or `"constant"`. By default it is `"constant"` if `value` is given, and
#'   otherwise the median for numbers and the mode for the rest.
#' @param value The constant: a number, a string, or `TRUE` or `FALSE`, for columns of that type.
#' @return A step for [fit_recipe()]. Its table has a row for each `column`, with the `method`, the
#'   fill as a number (`value`) or as a `level`, and `n_missing` in training.
#' @examples
#' rec <- fit_recipe(~., airquality, impute_missing())
#' tidy(rec, "impute_missing")
#' @export
impute_missing <- function(..., method = NULL, value = NULL) {
  method <- method %||% if (is.null(value)) "auto" else "constant"
  check_choice(method, c("auto", "median", "mean", "mode", "constant"))
  if (method != "constant" && !is.null(value)) {
    stop_argument("method", "\"constant\" when `value` is given", method)
  }
  is_plain <- rlang::is_bare_atomic(value, n = 1) && length(constant_kinds(value)) > 0
  if (method == "constant" && (!is_plain || is.na(value))) {
    stop_argument("value", "one number, string, TRUE or FALSE", value)
  }
  new_step("impute_missing", rlang::enquos(...), list(method = method, value = unname(value)))
}

constant_kinds <- function(value) {
  switch(mode(value),
    numeric = "number",
    character = c("text", "factor", "ordered"),
    logical = "logical"
  )
}

impute_missing_method <- list(
  accepts = function(options) {
    switch(options$method,
      median = ,
      mean = "number",
      constant = constant_kinds(options$value),
      c("number", category_kinds)
    )
  },
  fields = function() {
    list(
      column = character(), method = character(), value = double(), level = character(),
      n_missing = double()
    )
  },
  fit = function(source, columns, options) {
    kinds <- unname(source$kinds[columns])
    is_number <- kinds == "number"
    table <- stack_tables(list(
      number_fills(source, columns[is_number], options),
      category_fills(source, columns[!is_number], options)
    ))
    table <- fill_empty_columns(take_rows(table, match(columns, table$column)), kinds)
    ops <- Map(function(column, kind, value, level, declared) {
      levels <- if (kind %in% c("factor", "ordered")) union(declared, level)
      op_fill(column, if (kind == "number") value else level, kind, levels)
    }, columns, kinds, table$value, table$level, levels_of(source, columns))
    fills <- ifelse(is_number, format_number(signif(table$value, 4)), table$level)
    first <- order(table$n_missing == 0)
    summary <- paste("fills", list_columns(columns[first], fills[first]))
    list(ops = ops, table = table, summary = summary)
  },
  plot = function(table, outcome) plot_columns(table, table$n_missing, "Missing values in training")
)

number_fills <- function(source, columns, options) {
  method <- if (options$method == "auto") "median" else options$method
  if (method %in% c("median", "mode")) {
    cells <- source_cells(source, columns, 0.5, max_distinct = if (method == "mode") Inf else 0)
    mode <- function(cells, ...) cells$lower[which.max(cells$sums[, 1])][1]
    value <- vapply(cells, if (method == "mode") mode else cell_quantile, 0, 0.5)
    n_missing <- pluck_all(cells, "apart", 0)
  } else {
    moments <- source_moments(source, columns)
    value <- if (method == "mean") replace(moments$mean, moments$n == 0, NA) else options$value
    n_missing <- moments$missing
  }
  value <- as.double(if (length(columns) > 0) value)
  new_table(
    column = columns, method = method, value = value, level = NA_character_, n_missing = n_missing
  )
}

category_fills <- function(source, columns, options) {
  summaries <- source_levels(source, columns)
  level <- vapply(summaries, function(summary) {
    mode <- summary$levels[which.max(summary$sums[seq_along(summary$levels), 1])][1]
    enc2utf8(as.character(options$value %||% mode))
  }, "")
  new_table(
    column = columns, method = if (is.null(options$value)) "mode" else "constant",
    value = NA_real_, level = level,
    n_missing = vapply(summaries, function(summary) summary$sums[[nrow(summary$sums)]], 0)
  )
}

fill_empty_columns <- function(table, kinds) {
  is_empty <- is.na(table$value) & is.na(table$level)
  if (any(is_empty)) {
    column <- table$column[is_empty]
    warn_prepline("empty", column = column, c(
      "Nothing is observed in {.var {column}}, so the fill is 0, FALSE or {.val missing}.",
      i = "Put {.fn drop_nzv} first to drop such columns."
    ))
    table$method[is_empty] <- "constant"
    table$value[is_empty & kinds == "number"] <- 0
    table$level[is_empty & kinds != "number"] <- "missing"
    table$level[is_empty & kinds == "logical"] <- "FALSE"
  }
  table
}
