# The verdict on a tally of numbers; see R/read-types.R.

# The decimal mark that a column's own values show, or NULL.
shown_mark <- function(found) {
  if (found$type == "number") {
    marks <- c(".", ",")[found$marks$weight[c("point", "comma")] > 0]
    if (length(marks) == 2) "either" else if (length(marks) == 1) marks
  }
}

# The mark of a column that does not show its own, or NA if that is in doubt.
likely_mark <- function(found, hint) {
  is_open <- found$marks$weight[c("open_point", "open_comma")] > 0
  if (rlang::is_string(hint, c(".", ","))) {
    hint
  } else if (is_open[["open_comma"]]) {
    # Dollars, pounds and yen are not written with three decimals after a comma.
    if (!is_open[["open_point"]] && found$unit %in% c("$", "\u00a3", "\u00a5")) "." else NA
  } else {
    # 1.234 in a currency is as likely to be thousands.
    is_money <- !found$unit %in% c("", "%")
    if (is.null(hint) && !(is_open[["open_point"]] && is_money)) "." else NA
  }
}

number_verdict <- function(found, least, stated, hint) {
  first <- found$marks$first
  mark <- stated %||% shown_mark(found) %||% likely_mark(found, hint)
  open <- c("open_point", "open_comma")
  misfits <- if (is.na(mark)) open else switch(mark, "." = "comma", "," = "point", either = open)
  doubt <- if (!all(is.na(first[misfits]))) {
    paste(example_at(found, first[misfits]), if (is.null(stated)) {
      "may have decimals or thousands; set `decimal`"
    } else {
      "does not fit the stated decimal mark"
    })
  }
  share <- 1 - sum(found$marks$weight[c(misfits, "none")]) / found$present
  is_short <- isTRUE(share < least)
  problem <- if (!is.null(doubt) && (is.na(mark) || is_short)) {
    doubt
  } else if (is_short) {
    paste("mostly numbers, but also", example_at(found, first[["none"]]))
  } else {
    mixed_units(found)
  }
  if (!is.null(problem)) {
    return(left_as_text(problem))
  }
  without_nulls(list(
    type = "number", mark = if (!is.na(mark)) mark, unit = found$given[["unit"]] %||% found$unit,
    is_grouped = if (groups_by_commas(found, mark)) TRUE, share = share,
    remarks = c(if (mark %in% "either") "it has both decimal commas and decimal points", doubt)
  ))
}

# Whether 1,234 was read as thousands, which a later file may not show by itself.
groups_by_commas <- function(found, mark) {
  mark %in% "." && (found$marks$weight[["open_comma"]] > 0 || isTRUE(found$given$is_grouped))
}

mixed_units <- function(found) {
  others <- c(found$with_other_unit, if (found$unit == "%") found$bare)
  if (is.null(found$given[["unit"]]) && !all(is.na(others))) {
    examples <- c(example_at(found, found$with_unit), example_at(found, others))
    paste("numbers in different units, such as", examples[[1]], "and", examples[[2]])
  }
}
