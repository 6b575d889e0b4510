# How fits and results print in R Markdown and Quarto: a heading and tables, in any output format.

markdown_text <- function(x) {
  x <- gsub("[[:cntrl:]]", " ", enc2utf8(as.character(x)))
  gsub("([!-/:-@[-`{-~])", "\\\\\\1", x, perl = TRUE)
}

# The rule's dashes set the columns' widths, where the table is too wide for the page.
markdown_table <- function(table, most = 50) {
  shown <- take_rows(table, seq_len(min(nrow(table), most)))
  cells <- format_cells(shown)
  widths <- pmin(mapply(function(x, name) max(nchar(c(x, name))), cells, names(table)), 50) + 2
  is_number <- vapply(shown, is.numeric, TRUE)
  rule <- paste0(ifelse(is_number, "", ":"), strrep("-", widths), ifelse(is_number, ":", ""))
  line <- function(cells) {
    paste0("|", do.call(paste, c(unname(cells), sep = "|")), "|", recycle0 = TRUE)
  }
  c(
    line(as.list(markdown_text(names(table)))), line(as.list(rule)),
    line(lapply(cells, markdown_text)),
    if (nrow(table) > most) c("", sprintf("And %s more.", count_of(nrow(table) - most, "row")))
  )
}

as_markdown <- function(heading, ...) {
  heading <- gsub(" +", " ", sub("^<prepline (.)(.*?)>", "\\U\\1\\E\\2:", heading, perl = TRUE))
  tables <- Filter(NROW, list(...))
  titles <- ifelse(nzchar(rlang::names2(tables)), paste0(names(tables), ":\n\n"), "")
  tables <- vapply(tables, function(table) paste(markdown_table(table), collapse = "\n"), "")
  blocks <- c(paste(markdown_text(heading), collapse = "  \n"), paste0(titles, tables))
  knitr::asis_output(paste0("\n\n", paste(blocks, collapse = "\n\n"), "\n\n"))
}

# lintr cannot see the generics of a package that is only suggested.
# nolint start: object_name_linter.

#' @exportS3Method knitr::knit_print
knit_print.prepline_recipe <- function(x, ...) {
  x <- current_fit(x)
  as_markdown(c(recipe_heading(x), format_edits(x)), step_overview(x))
}

#' @exportS3Method knitr::knit_print
knit_print.prepline_model <- function(x, ...) {
  x <- current_fit(x)
  as_markdown(recipe_heading(x$recipe, "model"), step_overview(x$recipe))
}

#' @exportS3Method knitr::knit_print
knit_print.prepline_scorecard <- function(x, ...) {
  x <- current_fit(x)
  as_markdown(c(card_heading(x), card_totals(x), format_edits(x$recipe)), card_overview(x))
}

#' @exportS3Method knitr::knit_print
knit_print.prepline_scorecard_summary <- function(x, ...) {
  rlang::inject(as_markdown(x$heading, !!!summary_tables(x)))
}

#' @exportS3Method knitr::knit_print
knit_print.prepline_calibrator <- function(x, ...) {
  as_markdown(calibrator_heading(current_fit(x)), tidy(x))
}

#' @exportS3Method knitr::knit_print
knit_print.prepline_grades <- function(x, ...) {
  x <- current_fit(x)
  as_markdown(grades_heading(x), grades_overview(x))
}

#' @exportS3Method knitr::knit_print
knit_print.prepline_cv <- function(x, ...) as_markdown(cv_heading(x), x$summary)

#' @exportS3Method knitr::knit_print
knit_print.prepline_search <- function(x, ...) as_markdown(search_heading(x), best_trials(x))

#' @exportS3Method knitr::knit_print
knit_print.prepline_monitor <- function(x, ...) {
  tables <- monitor_tables(x)
  as_markdown(
    monitor_heading(x), tables$periods,
    `Columns that drifted, or have reversed bins or new values` = tables$alarms
  )
}

#' @exportS3Method knitr::knit_print
knit_print.prepline_profile <- function(x, ...) {
  heading <- paste("<prepline profile>", count_of(nrow(x), "column"))
  as_markdown(heading, profile_overview(x), Findings = own_findings(x))
}

#' @exportS3Method knitr::knit_print
knit_print.prepline_confusion <- function(x, ...) {
  counts <- rlang::set_names(as_columns(matrix_table(unclass(x))), paste("predicted", colnames(x)))
  as_markdown(character(), new_data_frame(c(list(actual = rownames(x)), counts)))
}

#' @exportS3Method knitr::knit_print
knit_print.prepline_section <- function(x, ...) {
  knitr::asis_output(paste0("\n\n```{=html}\n", report_style(), "\n", section_html(x), "\n```\n\n"))
}

# nolint end
