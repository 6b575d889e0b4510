# A delimited file as a grid; see type_grid().
read_delimited <- function(path, options) {
  path <- local_utf8(path, options)
  layout <- find_layout(path, options)
  survey <- survey_text(path, layout$sep, options)
  plain <- plain_columns(layout$sample, layout$sep, survey, options)
  columns <- read_regular(path, layout, survey, plain, options) %||%
    read_irregular(path, layout, without_times(plain), options)
  list(
    columns = columns, header = layout$header, samples = plain$samples,
    mark = suggested_mark(layout$sep)
  )
}

# Semicolons go with decimal commas, so among them even a point is in doubt.
suggested_mark <- function(sep) if (sep == ";") NA

# The columns of a long file in which each line is one full row, or else NULL.
read_regular <- function(path, layout, survey, plain, options) {
  if (is.null(layout$sample) || layout$width == 1 || survey$has_lone_return) {
    return(NULL)
  }
  columns <- fread_columns(
    path, layout$width, layout$sep, options$na, plain,
    header = FALSE, skip = length(layout$lines), blank.lines.skip = TRUE
  )
  n_rows <- survey$filled_lines - sum(nzchar(layout$lines))
  if (is.null(columns) || length(columns[[1]]) != n_rows) {
    return(NULL)
  }
  if ("time" %in% plain$kinds && has_lost_zeros(columns, layout, survey)) {
    return(read_regular(path, layout, survey, without_times(plain), options))
  }
  tidy_columns(columns, options)
}

# Each of the file's words with a leading zero must be in some text.
has_lost_zeros <- function(columns, layout, survey) {
  texts <- c(list(layout$lines), Filter(is.character, columns))
  layout$sep == ":" || sum(vapply(texts, count_padded_cpp, 0, layout$sep)) != survey$padded
}

read_irregular <- function(path, layout, plain, options) {
  before <- length(layout$lines)
  lines <- file_lines(path, options)
  lines <- lines[seq_along(lines) > before]
  width <- layout$width
  most <- max(stringi::stri_count_fixed(lines, layout$sep) + 1, width)
  rows <- split_lines(lines, layout$sep, min(most, width + 10), options$na, plain)
  if (is.null(rows) || (rows$are_stray && any(rows$counts != width))) {
    stop_unsplit(lines, layout$sep, before)
  }
  if (rows$are_stray) report_stray_quote(lines, layout$sep, before)
  columns <- tidy_columns(rows$columns, options)
  long <- setdiff(which(rows$counts > width), missing_rows(columns[-seq_len(width)]))
  if (length(long) > 0) stop_long_row(long[[1]], width)
  columns <- columns[seq_len(width)]
  short <- which(rows$counts < named_width(layout))
  short <- setdiff(short, c(missing_rows(columns), note_rows(columns)))
  report_short_rows(length(short), lines[rows$starts[short[1]]])
  for (x in Filter(is.character, lapply(columns, `[`, rows$spans > 1))) check_swallowed(x, layout)
  columns
}

named_width <- function(layout) max(which(!is.na(layout$header)), 1)

tidy_columns <- function(columns, options) {
  lapply(columns, function(x) {
    if (is.character(x)) {
      tidy_cells(x, options)
    } else if (is.double(x) && has_nan_cpp(x)) {
      replace(x, is.nan(x), NA)
    } else {
      x
    }
  })
}

stop_long_row <- function(row, width) {
  stop_prepline("file", c(
    "Row {format_count(row)} has more cells than the header's {width}.",
    i = "Quote cells that hold the separator, or set {.arg skip} if the header is further down."
  ))
}

report_short_rows <- function(n, first) {
  if (n > 0) {
    inform_prepline("short", c(
      "{count_of(n, 'row')} had fewer cells than the header; the rest are missing.",
      i = "The first is {.val {shorten(first, 60)}}."
    ))
  }
}

report_stray_quote <- function(lines, sep, before) {
  at <- or_else(stray_quote_line(lines, sep), 1)
  inform_prepline("quote", c(
    "Some quotes do not pair up, so each line was read as one row.",
    i = "See line {format_count(before + at)}: {.val {shorten(lines[[at]], 60)}}."
  ))
}

# Two stray quotes make one valid cell of all the rows between them. It has a row's worth of
# separators for each line break, which an address may have too.
check_swallowed <- function(cells, layout) {
  breaks <- stringi::stri_count_fixed(cells, "\n")
  separators <- stringi::stri_count_fixed(cells, layout$sep)
  at <- which(breaks > 0 & separators == breaks * (layout$width - 1) & separators > 1)[1]
  if (!is.na(at)) {
    inform_prepline("quote", c(
      "A quoted cell runs over {breaks[[at]] + 1} lines that look like rows:
       {.val {shorten(cells[[at]], 60)}}.",
      i = "If they are rows, remove the quote that opens it."
    ))
  }
}
