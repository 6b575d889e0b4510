#' Hand a scorecard over as CSV or Excel, with test rows
#'
#' `write_card()` writes the card for people who must build it into another system, and rows with
#' which to prove that they did so correctly. `card_test_rows()` gives those rows as a data frame.
#'
#' The card is stated in the raw columns, so steps that impute or merge are already part of it. For
#' each `column`, the first row whose `condition` holds gives the points: the `input` is `missing`;
#' equals a `special` number; lies in a `range` above `lower` and up to `upper`; equals a `level`;
#' or is any `other` text. The score is the sum of these and the `base` row.
#'
#' The test rows take each column through every one of those cases, and through each cut and the
#' next number above it.
#'
#' Text files are UTF-8, with a mark that tells spreadsheets so. A missing value is an empty field,
#' and text is quoted. Text that a spreadsheet would run as a formula, because it starts with `=`,
#' `+`, `-`, `@`, a tab or a return, gets a leading `'`, and so does text that starts with one
#' already: a program must remove one leading `'`.
#'
#' An Excel file needs the openxlsx package. Its text is never a formula, and gets no `'`. Excel
#' keeps 15 digits of a number, so a cut or a test value that needs more, or is infinite, is text.
#'
#' @section Files:
#' A file has the format that its name says, and a further `.gz` compresses text. The ending of a
#' format that the function cannot write, such as `.pdf`, is an error. A file that is replaced keeps
#' its permissions, a symbolic link stays a link to the new contents, and a read-only file is an
#' error.
#'
#' @param card A fitted scorecard.
#' @param path The file for the card: `.csv`, `.tsv` or `.xlsx`. With any unknown ending it is CSV.
#' @param tests The file for the test rows; `TRUE` for one named as `path` with `-tests`; or `NULL`
#'   for none.
#' @return `write_card()` returns `card` invisibly. `card_test_rows()` returns the raw columns, with
#'   `expected_score` and `expected_probability`.
#' @family ways to ship a fit
#' @examplesIf requireNamespace("modeldata", quietly = TRUE)
#' card <- fit_scorecard(Status ~ Seniority + Home, modeldata::credit_data, event = "bad")
#' head(card_test_rows(card))
#' write_card(card, tempfile(fileext = ".csv"))
#' @export
write_card <- function(card, path, tests = TRUE) {
  card <- as_fit(card, "scorecard")
  write_cases <- table_writer(path)
  if (isTRUE(tests)) tests <- tests_path(path)
  write_tests <- if (!is.null(tests)) table_writer(tests)
  if (!is.null(tests) && link_target(tests) == link_target(path)) {
    stop_argument("tests", "another file than `path`", tests)
  }
  base <- c(new_cases("base"), input = NA_character_, row = 1)
  cases <- stack_tables(c(list(base), card_cases(card)))
  rows <- if (!is.null(tests)) card_test_rows(card)
  on_card <- take_rows(card$table, cases$row)
  cases$level[cases$condition == "other"] <- NA
  write_cases(exact = c("lower", "upper"), c(
    on_card["column"], cases[c("input", "condition", "lower", "upper", "level")],
    on_card[c("bin", "points")]
  ))
  if (!is.null(tests)) write_tests(rows, exact = names(card$program$inputs))
  invisible(card)
}

tests_path <- function(path) {
  ending <- "([.](csv|tsv|xlsx)([.]gz)?)$"
  if (!grepl(ending, path, ignore.case = TRUE)) path <- paste0(path, ".csv")
  sub(ending, "-tests\\1", path, ignore.case = TRUE)
}

#' @rdname write_card
#' @export
card_test_rows <- function(card) {
  card <- checked_fit(card, "scorecard")
  all_cases <- card_cases(card)
  inputs <- vapply(all_cases, function(cases) cases$input[[1]], "")
  values <- lapply(split(all_cases, factor(inputs, unique(inputs))), function(same_input) {
    unique(unlist(lapply(same_input, function(cases) {
      c(case_values(cases), cases$upper[is.finite(cases$upper)])
    })))
  })
  is_logical <- card$recipe$program$inputs[names(values)] == "logical"
  values[is_logical] <- lapply(values[is_logical], as.logical)
  size <- max(lengths(values), 1)
  rows <- list2DF(lapply(values, rep_len, size), size)
  expected <- function(type) {
    suppressMessages(predict(card, rows, type, training = FALSE), "prepline_message")
  }
  results <- list(expected("points"), expected("prob"))
  names <- vapply(c("expected_score", "expected_probability"), unused_label, "", names(rows))
  list2DF(c(rows, rlang::set_names(results, names)))
}
