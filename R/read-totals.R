# Rows that are no cases: empty ones, notes and totals.

# The rows in which all the `columns` are missing.
missing_rows <- function(columns) {
  if (!all(vapply(columns, anyNA, TRUE))) {
    return(integer())
  }
  rows <- which(is.na(columns[[1]]))
  for (x in columns[-1]) rows <- rows[is.na(x[rows])]
  rows
}

without_rows <- function(columns, rows) {
  if (length(rows) == 0) columns else as.list(take_rows(columns, -rows))
}

drop_empty_rows <- function(columns) {
  empty <- missing_rows(columns)
  report_empty_rows(length(empty))
  without_rows(columns, empty)
}

report_empty_rows <- function(n) {
  if (n > 0) inform_prepline("skipped", "Skipped {count_of(n, 'empty row')}.")
}

drop_notes <- function(columns) {
  notes <- note_rows(columns)
  report_notes(columns[[1]][notes])
  without_rows(columns, notes)
}

note_rows <- function(columns) {
  if (length(columns) == 1 || !is.character(columns[[1]])) {
    return(integer())
  }
  alone <- missing_rows(columns[-1])
  if (length(alone) == 0) {
    return(integer())
  }
  alone[is_note(columns[[1]][alone], utils::head(columns[[1]][-alone], 1000))]
}

# Text that is `alone` in its row is a comment or a footnote if it has a hash, a word or a phrase
# where the first cells of `others` have none.
is_note <- function(alone, others) {
  has <- function(x, pattern) stringi::stri_detect_regex(x, pattern) & !is_missing_word(x)
  patterns <- c("^#", "\\p{L}{3}", "\\p{L}\\S* \\S")
  found <- lapply(patterns, function(pattern) has(alone, pattern) & !any(has(others, pattern)))
  Reduce(`|`, found) & length(others) > 0
}

report_notes <- function(notes) {
  if (length(notes) > 0) {
    inform_prepline("skipped", "Skipped {count_of(length(notes), 'note')} among the rows:
                                {.val {shorten(notes, 60)}}.")
  }
}

# In English and Russian.
total_pattern <-
  "^((grand )?totals?|sum|\u0438\u0442\u043e\u0433\u043e|\u0432\u0441\u0435\u0433\u043e):?$"

# The position of the cell that calls a `row` a total, or NULL.
total_label <- function(row) {
  at <- Position(Negate(is.na), row)
  if (!is.na(at) && is.character(row[[at]]) && grepl(total_pattern, lower_text(row[[at]]))) at
}

# A last row of totals would pass for one huge case. Its `label` alone could be a real value, so it
# is one only if some of its numbers, `last`, are the `sums` of the others.
confirm_total <- function(label, last, sums) {
  is_total <- any(abs(sums / last - 1) < 1e-4, na.rm = TRUE)
  if (is_total) {
    inform_prepline("skipped", "Skipped the last row, {.val {label}}, which sums the others.")
  } else {
    inform_prepline("total", c(
      "The last row starts with {.val {label}} but does not sum the others, so it stays.",
      i = "If it is a summary, remove it with {.code head(data, -1)}."
    ))
  }
  is_total
}

# `parse` gives the columns their types.
drop_total_row <- function(columns, parse) {
  n <- length(columns[[1]])
  at <- if (n >= 3) total_label(take_rows(columns, n))
  if (is.null(at)) {
    return(columns)
  }
  numbers <- Filter(is.numeric, suppressMessages(parse(columns[-at])))
  last <- vapply(numbers, function(x) as.double(x[[n]]), 0)
  sums <- vapply(numbers, function(x) sum(as.double(x[-n]), na.rm = TRUE), 0)
  without_rows(columns, if (confirm_total(columns[[at]][[n]], last, sums)) n)
}
