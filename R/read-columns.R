# Gives the typed `columns`, and by name the `spellings` of those that were text. A spelling is a
# list with a `type` ("number", "date", "logical" or "text") and whatever else parsing needs, such
# as a `mark` or an `order`. Given `spellings` are obeyed, and only what they leave out is judged.
# `mark` is what the file itself suggests, or NA if even a point is in doubt.
parse_columns <- function(columns, decimal, dates, mark, spellings = list()) {
  texts <- which(vapply(columns, is.character, TRUE))
  distinct <- lapply(columns[texts], function(x) unique(x[!is.na(x)]))
  judge <- function(x, mark) judge_text(x, rep(1, length(x)), least = 1, mark, dates)
  verdicts <- lapply(distinct, judge, decimal %||% NA)
  is_open <- vapply(verdicts, function(x) grepl("`decimal`", paste(x$problem, "")), TRUE)
  verdicts[is_open] <- lapply(distinct[is_open], judge, common_mark(verdicts) %||% mark)
  # If other columns put the year last, so does 15-12-16.
  if (any(vapply(verdicts, function(x) isTRUE(x$has_year_last), TRUE))) {
    verdicts <- lapply(verdicts, function(x) x$if_year_last %||% x)
  }
  columns[texts] <- Map(parse_column, columns[texts], distinct, verdicts)
  problems <- unlist(lapply(verdicts, `[[`, "problem"))
  report_left_as_text(names(problems), problems)
  list(columns = columns, spellings = verdicts)
}

parse_column <- function(x, distinct, verdict) {
  values <- switch(verdict$type,
    date = as_time(parse_times(distinct, verdict$order), verdict$has_time),
    number = parse_numbers(distinct, verdict$mark),
    if (all(lower_text(utils::head(distinct, 7)) %in% c("true", "false"))) {
      lower_text(distinct) == "true"
    }
  )
  if (is.null(values)) {
    return(x)
  }
  is_whole <- verdict$type == "number" && all(abs(values) < 2^31, na.rm = TRUE) &&
    !any(grepl(paste0("[0-9][eE]|[0-9][", verdict$mark, "]|[", verdict$mark, "][0-9]"), distinct))
  (if (is_whole) as.integer(values) else values)[data.table::chmatch(x, distinct)]
}
