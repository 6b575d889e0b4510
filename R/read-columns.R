# Gives the typed `columns`, and by name the `spellings` of those that were text and had a value;
# see parse_by_spelling(). Given `spellings` are obeyed, and only what they leave out is judged.
# `mark` is what the file itself suggests, or NA if even a point is in doubt. Text is trimmed here.
# Messages are about the `wanted` columns, or all.
parse_columns <- function(columns, decimal, dates, mark, spellings = list(), wanted = NULL) {
  given <- lapply(rlang::names2(columns), function(name) spellings[[name]])
  columns[] <- Map(as_text_unless_typed, columns, given)
  texts <- which(vapply(columns, is.character, TRUE))
  tallies <- Map(tally_column, columns[texts], given[texts])
  verdicts <- judge_tallies(tallies, least = 1, decimal, dates, mark)
  found <- rlang::rep_named(rlang::names2(columns)[texts], list(NULL))
  for (k in seq_along(texts)) {
    at <- texts[[k]]
    x <- if (verdicts[[k]]$type == "text") trim_cells_cpp(columns[[at]]) else columns[[at]]
    spelling <- settled_spelling(x, verdicts[[k]], given[[at]], names(found)[[k]])
    columns[[at]] <- if (is.null(spelling)) {
      rep(NA, length(x))
    } else if (spelling$type == "text") {
      x
    } else {
      parse_by_spelling(x, spelling, names(found)[[k]])
    }
    found[k] <- list(spelling)
  }
  is_wanted <- names(found) %in% (wanted %||% names(found))
  announce_verdicts(verdicts[is_wanted])
  is_news <- vapply(given[texts], function(spelling) is.null(spelling[["unit"]]), TRUE)
  units <- lapply(found[is_news & is_wanted], function(spelling) setdiff(spelling[["unit"]], ""))
  report_by_column("unit", units, "Left out the unit of {n} column{?s}.")
  list(columns = columns, spellings = found[lengths(found) > 0])
}

# A column that the file has typed otherwise than its `given` spelling says is read from its text.
as_text_unless_typed <- function(x, given) {
  if (is.null(given) || is.character(x)) {
    return(x)
  }
  type <- switch(column_kinds_cpp(list(x)), number = "number", time = "date", logical = "logical")
  if (identical(type, given$type)) {
    return(x)
  }
  replace(if (rlang::is_bare_double(x)) exact_numbers(x) else as.character(x), is.na(x), NA)
}

tally_column <- function(x, given) {
  if (!is.null(given)) {
    return(if (given$type %in% c("text", "logical")) given["type"] else tally_text(x, NULL, given))
  }
  if (is_plainly_text(x)) {
    return(list(type = "text"))
  }
  found <- tally_text(x)
  # Whether text is nearly something else, and worth a message, is told by its distinct values.
  is_near <- if (found$type == "text") {
    tally_text(unique(utils::head(x, 1000)))$type != "text"
  } else {
    found$unread > 0
  }
  if (is_near) tally_text(unique(x)) else found
}

# Rows from all over a long column show that it is text, and nowhere near anything else.
is_plainly_text <- function(x) {
  some <- if (length(x) > 20000) x[c(1:1000, seq(1, length(x), length.out = 1000))]
  !all(is_missing_word(trim_text(some))) &&
    tally_text(some)$type == "text" && tally_text(unique(some))$type == "text"
}

spelling_fields <- c(
  "type", "mark", "unit", "is_grouped", "order", "first_year", "has_time", "zone"
)

# NULL for a column with no values, which says nothing about its type.
settled_spelling <- function(x, verdict, given, column) {
  if (verdict$type != "text") {
    return(verdict[intersect(spelling_fields, names(verdict))])
  }
  if (!is.null(given)) {
    problem <- verdict$problem
    if (!is.null(problem)) {
      stop_prepline("spelling", column = column, c(
        "Column {.var {column}} cannot be read as {given$type}s: {problem}.",
        i = "Or read it as text, with {.arg types} in {.fn read_data}."
      ))
    }
    return(given["type"])
  }
  is_flag <- function(x) all(lower_text(unique(x)) %in% c("true", "false", NA))
  if (!is_flag(utils::head(x, 20)) || !is_flag(x)) {
    list(type = "text")
  } else if (!all(is.na(x))) {
    list(type = "logical")
  }
}

# Text as the values that it spells, or an error that names the `column` and the first misfit.
# A spelling is a list with a `type`, and what that type needs:
#
#   "text"     nothing; it is only trimmed
#   "logical"  nothing; it is true or false in any case, T or F, or 0 or 1
#   "number"   the decimal `mark` and the `unit` of parse_numbers(). There is no mark if nothing has
#              shown it, and then each value must. It `is_grouped` if 1,234 meant thousands
#   "date"     `has_time`, and then the `zone`; the `order`, unless no value has needed one; and if
#              years have two digits, the `first_year` that they can mean
parse_by_spelling <- function(x, spelling, column = "x") {
  parsed <- switch(spelling$type,
    text = list(values = trim_cells_cpp(x), unread = NA),
    logical = read_flags(x),
    number = read_numbers(x, spelling),
    date = read_times(x, spelling)
  )
  if (!is.na(parsed$unread)) {
    row <- parsed$unread
    value <- example_at(list(x = x), row)
    expected <- describe_spelling(spelling)
    stop_prepline("spelling", column = column, c(
      "Column {.var {column}} has {value} in row {format_count(row)}, which is not {expected}.",
      i = "Correct the value, or say how to read the file with {.arg types}, {.arg decimal},
           {.arg dates} or {.arg na} in {.fn read_data}."
    ))
  }
  parsed$values
}

read_flags <- function(x) {
  distinct <- unique(x)
  words <- lower_text(trim_cells_cpp(distinct))
  flags <- match(words, c("true", "t", "1", "1.0", "false", "f", "0", "0.0")) <= 4
  at <- data.table::chmatch(x, distinct)
  list(values = flags[at], unread = match(which(is.na(flags) & !is_missing_word(words))[1], at))
}

read_numbers <- function(x, spelling) {
  rules <- list(mark = spelling[["mark"]] %||% "either", unit = spelling[["unit"]] %||% "")
  parsed <- parse_numbers_cpp(x, rules, missing_words)
  if (parsed$is_whole) parsed$values <- as.integer(parsed$values)
  truths <- if (!is.na(parsed$unread)) as_truths(x)
  if (!is.null(truths)) parsed <- list(values = as.integer(truths), unread = NA)
  parsed
}

# A date is the day as written, whatever time follows it.
read_times <- function(x, spelling) {
  written <- written_times(x, spelling)
  zone <- spelling[["zone"]] %||% "UTC"
  values <- if (isFALSE(spelling$has_time)) {
    .Date(floor(written$clock / seconds_a_day))
  } else {
    .POSIXct(instants(written, zone), zone)
  }
  list(values = values, unread = written$unread)
}

describe_spelling <- function(spelling) {
  unit <- spelling[["unit"]] %||% ""
  switch(spelling$type,
    logical = "true or false",
    date = paste(c("a date", sprintf("in the order \"%s\"", spelling[["order"]])), collapse = " "),
    number = paste(
      "a number with", if (nzchar(unit)) paste("the unit", unit) else "no unit", "and",
      switch(spelling[["mark"]] %||% "either",
        "." = "a decimal point",
        "," = "a decimal comma",
        "a decimal mark that is beyond doubt"
      )
    )
  )
}
