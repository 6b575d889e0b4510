#' A report for a reviewer, in one HTML file
#'
#' Shows the first table's profile, what each step did and why, the bins with any edits, and the
#' card or model. Then, side by side for each sample or period, it shows Gini with its interval, the
#' ROC curve, KS, calibration, the population stability index (PSI) of [monitor()], and the event
#' rate of each bin.
#'
#' A recipe gives no score, so `model` is fitted to the first table and judged in its place.
#' Stability is measured against that table for a recipe or model, and against the training rows for
#' a scorecard. Rows without an outcome count only towards stability, and missing or unseen values
#' follow the fit's own rules.
#'
#' The file needs no network and runs no script, and names and levels stay text. It shows each text
#' column's commonest value, and levels with their counts. Long tables scroll, and stop at 1,000
#' rows.
#'
#' To edit the report, start from the R Markdown template:
#' `rmarkdown::draft("report.Rmd", "report", package = "prepline")`. It prints the sections that
#' `report_sections()` gives.
#'
#' @inheritParams monitor
#' @inheritSection write_card Files
#' @param x A fitted recipe, scorecard or model.
#' @param path The file's path, such as `report.html`.
#' @param data A data frame or a path, or a named list of them with the training rows first.
#' @param period The name of a column by which to divide every table. There can be up to 60 parts.
#' @param model For a recipe, a model as for [cross_validate()].
#' @param title The report's title.
#' @return `write_report()` returns `path` invisibly. `report_sections()` returns a named list of
#'   sections, each a list of text, data frames and ggplots, which print as HTML in R Markdown.
#' @family ways to ship a fit
#' @examples
#' parts <- split_data(infert[c("case", "spontaneous", "induced")])
#' card <- fit_scorecard(case ~ ., parts$train)
#' \donttest{
#' write_report(card, tempfile(fileext = ".html"), data = parts)
#' }
#' names(report_sections(card))
#' @export
write_report <- function(x, path, data = NULL, period = NULL, by = "month", model = model_linear,
                         tables = NULL, title = NULL) {
  output_format(path, c("html", "htm"))
  if (!dir.exists(dirname(path))) stop_argument("path", "in a folder that exists", path)
  if (!is.null(title)) check_string(title)
  sections <- report_sections(x, data, {{ period }}, by, model, tables)
  titles <- c(recipe = "Recipe report", scorecard = "Scorecard report", model = "Model report")
  write_text(report_page(title %||% titles[[fit_kind(x)]], sections), path)
  invisible(path)
}

#' @rdname write_report
#' @export
report_sections <- function(x, data = NULL, period = NULL, by = "month", model = model_linear,
                            tables = NULL) {
  x <- checked_fit(x, c("recipe", "scorecard", "model"))
  model <- as_model(model)
  check_choice(by, period_units)
  period <- rlang::enquo(period)
  data <- lapply(
    named_tables(data), fit_table, recipe = recipe_of(x), also = mentioned_names(period)
  )
  samples <- if (length(data) > 0) {
    suppressMessages(judge_samples(x, data, period, by, model, tables), "prepline_message")
  }
  sections <- list(
    Overview = overview_section(x), Data = if (length(data) > 0) data_section(recipe_of(x), data),
    Steps = steps_section(x), Bins = bins_section(x), Card = if (is_card(x)) card_section(x),
    Model = if (!is.null(x[["terms"]])) model_section(x),
    Performance = performance_section(samples), Stability = stability_section(samples)
  )
  lapply(Filter(length, sections), function(blocks) {
    structure(Filter(Negate(is.null), blocks), class = "prepline_section")
  })
}

named_tables <- function(data) {
  is_one <- function(x) is.data.frame(x) || rlang::is_string(x)
  if (is_one(data)) data <- list(data = data)
  if (!is.null(data) && !(rlang::is_dictionaryish(data) && all(vapply(data, is_one, TRUE)))) {
    stop_argument("data", "a data frame or a path, or a list of them that each have a name", data)
  }
  data
}
