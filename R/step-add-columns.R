#' Add columns computed from each row
#'
#' Each expression reads one row at a time, so it means the same in training, on one new row and in
#' a database. Expressions run in order, and one that names an existing predictor replaces it.
#'
#' They may use predictors, constants, arithmetic with `%%` and `%/%`, comparisons, `&`, `|`, `!`,
#' `%in%`, `is.na()`, `ifelse()`, `coalesce()`, `pmin()`, `pmax()`, `abs()`, `sign()`, `floor()`,
#' `ceiling()`, `sqrt()`, `exp()`, `log()`, `log1p()`, `log2()`, `log10()`, `sin()`, `cos()`,
#' `asin()`, and `safe_ratio(a, b)`, which is 0 where `b` is. Variables from outside the table are
#' stored by value. A category can be compared with text. Here a date counts as days since 1970.
#'
#' The result is a number, where true is 1. As in R, a missing input gives `NA`; to count that as
#' no, write `coalesce(age >= 60, 0)`.
#'
#' @param ... Named expressions.
#' @return A step for [fit_recipe()]. Its table has a row for each `output`, with the first `column`
#'   that it reads and the expression as its `feature`.
#' @references Gruzdev, A. (2023). *Preliminary Data Preparation in Python*, volume 2, part 3,
#'   section 16.1.
#' @family feature steps
#' @examples
#' rec <- fit_recipe(mpg ~ hp + wt, mtcars, add_columns(power = hp / wt, is_fast = power > 50))
#' head(predict(rec, mtcars))
#' @export
add_columns <- function(...) {
  quosures <- rlang::enquos(...)
  if (length(quosures) == 0 || !rlang::is_named(quosures)) {
    stop_prepline("argument", "Name each new column, as in {.code add_columns(ratio = a / b)}.")
  }
  columns <- Map(function(quosure, output) {
    code <- rlang::quo_get_expr(quosure)
    draft <- draft_tree(code, rlang::quo_get_env(quosure))
    list(output = output, text = deparse1(code), draft = draft)
  }, quosures, names(quosures))
  new_step("add_columns", list(), list(columns = unname(columns)))
}

define_step("add_columns",
  !!!feature_traits,
  reads = function(options) pluck_all(options$columns, "output", ""),
  why = "you gave a formula",
  fit = function(source, columns, options) {
    ops <- list()
    firsts <- character()
    for (new in options$columns) {
      read <- tree_columns(new$draft)
      dates <- intersect(read, names(which(source_kinds(source) == "time")))
      # Times alone are instants. Beside a date, a time is read on its own clock.
      zones <- lapply(dates, column_zone, source = source)
      if (all(lengths(zones) > 0)) zones[] <- "UTC"
      days <- Map(day_ops, dates, zones, list(source), USE.NAMES = FALSE)
      names <- vapply(days, function(ops) ops[[2]]$output, "")
      kinds <- c(source_kinds(source), rlang::rep_named(names, "number"))
      tree <- resolve_tree(renamed_tree(new$draft, dates, names), kinds)
      if (length(tree_columns(tree)) == 0) {
        stop_argument(new$output, "computed from a column", new$text)
      }
      ops <- c(ops, unlist(days, recursive = FALSE), list(op_expression(new$output, tree)))
      known <- c(intersect(new$output, read), intersect(read, names(source_kinds(source))))
      firsts <- c(firsts, known[[1]])
      source <- source_with_columns(source, list(), numbers = new$output)
    }
    outputs <- pluck_all(options$columns, "output", "")
    texts <- pluck_all(options$columns, "text", "")
    table <- new_table(column = firsts, output = outputs, feature = texts)
    outcome <- source_outcome(source)$column
    check_new_names(intersect(outputs, outcome), firsts, outcome, "add_columns")
    feature_result(ops, table, overwrites = TRUE)
  }
)

day_ops <- function(column, zone, source) {
  clock <- clock_op(source, column, zone)
  days <- hidden_name(paste("days", clock$output), source)
  list(clock, op_formula(days, quote(x / 86400), x = clock$output))
}
