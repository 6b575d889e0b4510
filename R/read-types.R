# What a column of text holds, judged from its distinct trimmed values and their weights.
#
# Gives its `type` ("number", "date" or "text"), how to parse it (`mark`, or `order` and
# `has_time`), and for text that is nearly something else, the `problem`. `least` is the share that
# must parse. `mark` and `order` decide what the text itself does not.
judge_text <- function(x, n, least, mark = NULL, order = NULL) {
  is_present <- !is_missing_word(x)
  x <- x[is_present]
  n <- n[is_present]
  # Among a few levels, "4+" is one more level and no typing error.
  if (length(x) <= 20) least <- 1
  # Most text is plainly text, which a few values show.
  probe <- x[utils::head(order(-n), 50)]
  if (length(x) == 0 || mean(grepl("[0-9]", probe)) < 0.5) {
    return(list(type = "text"))
  }
  if (judge_numbers(probe)$share >= 0.5) {
    return(number_verdict(judge_numbers(x, n), x, least, mark))
  }
  if (judge_dates(probe)$share >= 0.5) {
    return(date_verdict(judge_dates(x, n), x, least, order))
  }
  with_unit <- "^[$\u20ac\u00a3] ?[0-9][0-9., ]*$|^[0-9][0-9., ]*[%$\u20ac\u00a3\u20bd]$"
  has_unit <- mean(grepl(with_unit, probe)) > 0.9
  list(type = "text", problem = if (has_unit) paste("numbers with a unit, such as", probe[[1]]))
}

number_verdict <- function(found, x, least, mark) {
  if (found$is_code || found$share < 0.8) {
    return(list(type = "text"))
  }
  if (found$share < least) {
    return(list(type = "text", problem = paste("mostly numbers, but also", quoted(found$example))))
  }
  chosen <- if (found$is_decided) found$mark else mark %||% found$mark
  if (is.na(chosen) && (is.na(found$mark) || found$has_point)) {
    example <- quoted(grep("[.,]", x, value = TRUE)[[1]])
    problem <- paste(example, "may have decimals or thousands; set `decimal`")
    return(list(type = "text", problem = problem))
  }
  list(type = "number", mark = or_else(chosen, "."), is_decided = found$is_decided)
}

date_verdict <- function(found, x, least, order) {
  if (found$share < least) {
    problem <- if (found$share >= 0.8) paste("mostly dates, but also", quoted(found$example))
    return(list(type = "text", problem = problem))
  }
  is_open <- is.na(found$order) || (found$may_start_with_year && identical(order, "ymd"))
  chosen <- if (is_open) order else found$order
  if (is.null(chosen)) {
    problem <- paste(quoted(x[[1]]), "may start with the day or the month; set `dates`")
    return(list(type = "text", problem = problem))
  }
  verdict <- c(list(type = "date", order = chosen), found[c("has_time", "has_year_last")])
  if (found$may_start_with_year && is.null(order)) {
    problem <- paste(quoted(x[[1]]), "may start or end with the year; set `dates`")
    return(list(type = "text", problem = problem, if_year_last = verdict))
  }
  verdict
}

# The decimal mark that the columns which decide it agree on, or NULL.
common_mark <- function(verdicts) {
  marks <- unique(unlist(lapply(verdicts, function(x) x$mark[isTRUE(x$is_decided)])))
  if (length(marks) == 1) marks
}

report_left_as_text <- function(column, problems) {
  if (length(column) > 0) {
    shown <- utils::head(seq_along(column), 10)
    lines <- sprintf("{.var {column[[%1$d]]}}: {problems[[%1$d]]}", shown)
    inform_prepline("text", column = column, c(
      "{length(column)} column{?s} {?stays/stay} text.", rlang::set_names(lines, "*")
    ))
  }
}

check_parsing <- function(decimal, dates) {
  if (!is.null(decimal)) check_choice(decimal, c(".", ","))
  if (!is.null(dates)) check_choice(dates, c("dmy", "mdy", "ymd"))
}
