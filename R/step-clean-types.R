#' Parse numbers and dates that are stored as text
#'
#' Learns from the training rows which text columns hold numbers or dates, and how they are spelled,
#' so that new rows are parsed the same way. The spellings are those of [read_data()]; codes and
#' ambiguous columns stay text, the latter with a message.
#'
#' A percent or currency sign that every value has is left out, so `12%` is 12. In a column of up to
#' 20 levels every one must parse. Text that does not parse becomes missing, and `predict()` counts
#' it in its message. A column that arrives already parsed is accepted.
#'
#' @inheritParams drop_nzv
#' @inheritParams read_data
#' @param to `"auto"` to parse text; or `"factor"` to make categories of numeric codes, where a
#'   number that training did not have gets the level `(unseen)`.
#' @param min_share The least share of a column's values that must parse.
#' @return A step for [fit_recipe()]. Its table has a row for each `column`, with its new `type`,
#'   the `share` that parsed, and a `note` on how.
#' @references Gruzdev, A. (2023). *Preliminary Data Preparation in Python*, volume 2, part 3,
#'   section 7.
#' @family cleaning steps
#' @examples
#' sales <- data.frame(amount = c("1 250,50", "80", "n/a"), day = c("15.03.24", "16.03.24", NA))
#' predict(fit_recipe(~., sales, clean_types()), sales)
#' @export
clean_types <- function(..., to = "auto", decimal = NULL, dates = NULL, min_share = 0.95) {
  check_choice(to, c("auto", "factor"))
  check_parsing(decimal, dates)
  check_number(min_share, min = 0.8, max = 1)
  options <- list(to = to, decimal = decimal, dates = dates, min_share = min_share)
  new_step("clean_types", rlang::enquos(...), options)
}

type_fields <- list(column = character(), type = character(), share = double(), note = character())

define_step("clean_types",
  accepts = function(options) {
    if (options$to == "factor") "number" else c("text", "factor", "number", "time")
  },
  suits = function(options) if (options$to == "factor") "number" else "text",
  takes_times = TRUE,
  repairs = TRUE,
  why = "its type did not match its contents",
  fields = type_fields,
  fit = function(source, columns, options) {
    if (options$to == "factor") {
      return(codes_as_factors(source, columns))
    }
    texts <- columns[is_category(source_kinds(source, columns))]
    summaries <- source_levels(source, texts)
    judge <- function(summary, mark) {
      levels <- without_unit(trim_text(summary$levels))
      judge_text(levels, level_weights(summary), options$min_share, mark, options$dates)
    }
    verdicts <- lapply(summaries, judge, options$decimal %||% NA)
    mark <- common_mark(verdicts)
    if (is.null(options$decimal) && !is.null(mark)) verdicts <- lapply(summaries, judge, mark)
    problems <- unlist(lapply(rlang::set_names(verdicts, texts), `[[`, "problem"))
    report_left_as_text(names(problems), problems)
    fits <- Map(parsing_result, texts, summaries, verdicts)
    result <- gather_fits(c(list(list(table = type_fields)), fits), NULL)
    parsed <- take_rows(result$table, result$table$type != "text")
    replace(result, "summary", list(noted("parsed", parsed$column, paste0(parsed$type, "s"))))
  },
  plot = function(table, outcome) plot_columns(table, table$share, "Share that parsed")
)

unit_pattern <- "[%$\u20ac\u00a3\u20bd]"

# Text in which every value has one same unit, without it.
without_unit <- function(x) {
  units <- unique(stringi::stri_extract_first_regex(x[!is_missing_word(x)], unit_pattern))
  if (length(units) == 1 && !is.na(units)) trim_text(gsub(units, "", x, fixed = TRUE)) else x
}

parsing_result <- function(column, summary, verdict) {
  levels <- trim_text(summary$levels)
  op <- switch(verdict$type,
    number = op_text(column, "number", mark = verdict$mark, kind = "number"),
    date = op_text(
      column, "date", order = verdict$order, has_time = verdict$has_time, kind = "time"
    )
  )
  bare <- without_unit(levels)
  strip <- if (!is.null(op) && !identical(bare, levels)) {
    unit <- stats::na.omit(stringi::stri_extract_first_regex(levels, unit_pattern))[[1]]
    op_text(column, "replace", pattern = paste0("[", unit, "]"), with = "")
  }
  n <- level_weights(summary)
  share <- if (is.null(op)) 0 else 1 - sum(n[is.nan(apply_text_op(op, bare))]) / sum(n)
  note <- verdict$problem %||% verdict$order %||% sprintf("decimal mark \"%s\"", verdict$mark)
  list(
    ops = Filter(length, list(strip, op)),
    table = new_table(column = column, type = verdict$type, share = share, note = c(note, "")[[1]])
  )
}

codes_as_factors <- function(source, columns) {
  prebins <- source_prebins(source, columns, max_distinct = most_dummies)
  sizes <- vapply(prebins, function(x) if (any(x$lower < x$upper)) Inf else length(x$lower), 0)
  stop_past_limit(columns, sizes, most_dummies, "distinct numbers", "Use `bin_numeric()` instead.")
  ops <- Map(function(column, prebins) {
    codes <- prebins$lower
    levels <- c(distinct_numbers(codes), "(unseen)")
    values <- c(length(levels), seq_along(codes), NA)
    op_cut(column, double(), values, special = codes, levels = levels)
  }, columns, prebins)
  notes <- count_of(sizes, "level")
  list(
    ops = ops, summary = noted("made factors of", columns, notes),
    table = new_table(column = columns, type = "factor", share = 1, note = notes)
  )
}
