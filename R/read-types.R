# What a column of text holds. C++ tallies the evidence in one pass, and a verdict weighs it.
#
# A verdict is a spelling (see parse_by_spelling()) with diagnostics: the `share` that parses, any
# `remarks` that the user must hear, and for text that is nearly something else, the `problem`.

# `n` are the values' weights, or NULL, and `least` is the share that must parse. A `mark` of "." or
# "," is obeyed, as is `order`, which is what users give as `dates`. A `mark` of NA says that even
# the point of 1.234 is in doubt.
judge_text <- function(x, n, least, mark = NULL, order = NULL) {
  decimal <- if (!anyNA(mark)) mark
  judge_tallies(list(tally_text(x, n)), least, decimal, order, mark)[[1]]
}

# A tally has the `type` that most of the text has, or that is `given`. It stops early on the rest.
tally_text <- function(x, n = NULL, given = NULL) {
  x <- as.character(x)
  tally <- function(type, patience) {
    count <- if (type == "number") tally_numbers_cpp else tally_dates_cpp
    c(count(x, as.double(n), patience, missing_words), list(type = type, x = x, given = given))
  }
  if (!is.null(given)) {
    return(tally(given$type, 1))
  }
  for (type in c("number", "date")) {
    found <- tally(type, 0.2)
    if (found$present > 0 && found$unread <= 0.2 * found$present && !isTRUE(found$is_code)) {
      return(found)
    }
  }
  list(type = "text")
}

# The verdicts on a table's columns. What one leaves open the others may settle, and failing them
# the file's own `mark`.
judge_tallies <- function(tallies, least, decimal, dates, mark) {
  shown <- unique(unlist(lapply(tallies, shown_mark)))
  hint <- if (length(shown) == 1 && shown != "either") shown else mark
  has_year_last <- any(vapply(tallies, function(found) isTRUE(found$has_year_last), TRUE))
  lapply(tallies, function(found) {
    # Among a few levels, "4+" is one more level and no typing error.
    if (isTRUE(found$is_few)) least <- 1
    # A given type is not in question; parsing will name any value that does not fit it.
    if (!is.null(found$given)) least <- 0
    switch(found$type,
      number = number_verdict(found, least, found$given[["mark"]] %||% decimal, hint),
      date = date_verdict(found, least, stated_dates(dates, found$given), has_year_last),
      list(type = "text")
    )
  })
}

left_as_text <- function(...) list(type = "text", problem = paste(...))

# The first of some rows of a tally's text, for a message.
example_at <- function(found, rows) {
  text <- trim_cells_cpp(found$x[[min(rows, na.rm = TRUE)]])
  quoted(iconv(enc2utf8(text), "UTF-8", "UTF-8", sub = "?"))
}

announce_verdicts <- function(verdicts) {
  report_by_column("text", lapply(verdicts, `[[`, "problem"), "{n} column{?s} {?stays/stay} text.")
  remarks <- lapply(verdicts, `[[`, "remarks")
  report_by_column("spelling", remarks, "Check how {n} column{?s} {?was/were} read.")
}

report_by_column <- function(class, notes, title) {
  notes <- vapply(notes[lengths(notes) > 0], paste, "", collapse = "; ")
  column <- names(notes)
  n <- length(notes)
  if (n > 0) {
    lines <- sprintf("{.var {column[[%1$d]]}}: {notes[[%1$d]]}", seq_len(min(n, 10)))
    inform_prepline(class, column = column, c(title, rlang::set_names(lines, "*")))
  }
}

check_parsing <- function(decimal, dates) {
  if (!is.null(decimal)) check_choice(decimal, c(".", ","))
  pattern <- "^(dmy|mdy|ymd)$|^((dmy|mdy|ymd) )?from [12][0-9]{3}$"
  if (!is.null(dates) && !(is_name(dates) && grepl(pattern, dates))) {
    expected <- "\"dmy\", \"mdy\" or \"ymd\", with any first year as in \"dmy from 1930\""
    stop_argument("dates", expected, dates)
  }
}
