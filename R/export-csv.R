#' Hand a scorecard over as CSV, with test rows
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
#' The files are UTF-8, with a mark that tells spreadsheets so. A missing value is an empty field,
#' and text is quoted. Text that a spreadsheet would run as a formula, because it starts with `=`,
#' `+`, `-`, `@`, a tab or a return, gets a leading `'`, and so does text that starts with one
#' already: a program must remove one leading `'`.
#'
#' @param card A fitted scorecard.
#' @param path The file for the card.
#' @param tests The file for the test rows, or `NULL` for none.
#' @return `write_card()` returns `card` invisibly. `card_test_rows()` returns the raw columns, with
#'   `expected_score` and `expected_probability`.
#' @family ways to ship a fit
#' @examplesIf requireNamespace("modeldata", quietly = TRUE)
#' card <- fit_scorecard(Status ~ Seniority + Home, modeldata::credit_data, event = "bad")
#' head(card_test_rows(card))
#' write_card(card, tempfile(fileext = ".csv"))
#' @export
write_card <- function(card, path, tests = sub("([.]csv)?$", "-tests.csv", path)) {
  card <- as_fit(card, "scorecard")
  check_string(path)
  if (!is.null(tests)) check_string(tests)
  if (identical(tests, path)) stop_argument("tests", "another file than `path`", tests)
  base <- c(new_cases("base"), input = NA_character_, row = 1)
  cases <- stack_tables(c(list(base), card_cases(card)))
  rows <- if (!is.null(tests)) card_test_rows(card)
  on_card <- take_rows(card$table, cases$row)
  cases$level[cases$condition == "other"] <- NA
  write_csv(path = path, c(
    on_card["column"], cases[c("input", "condition", "lower", "upper", "level")],
    on_card[c("bin", "points")]
  ))
  if (!is.null(tests)) write_csv(rows, tests)
  invisible(card)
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

write_csv <- function(columns, path) {
  as_text <- function(x) {
    x <- sub("^([-=+@\t\r'])", "'\\1", enc2utf8(x))
    replace(enclose(x, "\""), is.na(x), NA)
  }
  fields <- lapply(columns, function(x) {
    switch(typeof(x),
      double = replace(exact_numbers(x), is.na(x), NA),
      character = as_text(x),
      x
    )
  })
  names(fields) <- as_text(names(columns))
  write_atomically(path, function(file) data.table::fwrite(fields, file, quote = FALSE, bom = TRUE))
}
