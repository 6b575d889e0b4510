# The layout of a delimited file, from its first lines. Both routes, fread() and DuckDB, are told
# it outright.

sample_lines <- 1000

# What split_header() gives, with the `sep`, the header's `width` in cells, the `lines` that come
# before the data, and a `sample` of the columns if the file goes on beyond its first lines.
find_layout <- function(path, options) {
  lines <- file_lines(path, options, sample_lines + 1 + (options$skip %||% 0))
  is_long <- length(lines) > sample_lines
  if (is_long) {
    # The last line must not end inside a quoted cell.
    is_closed <- cumsum(stringi::stri_count_fixed(lines, "\"")) %% 2 == 0
    lines <- lines[seq_len(max(which(is_closed), length(lines) - 200))]
  }
  layout <- layout_of_lines(lines, options$skip, options)
  if (!is_long) layout$sample <- NULL
  report_header(layout)
  layout
}

layout_of_lines <- function(lines, skip, options) {
  filled <- which(!is.na(trim_text(lines)))
  comments <- filled[cumsum(!grepl("^#($|[^0-9])", lines[filled])) == 0]
  comments <- utils::head(comments, skip %||% Inf)
  start <- max(comments, 0)
  if (!any(filled > start)) stop_prepline("empty", "The file holds no table.")
  sep <- options$sep %||% find_separator(lines[filled[filled > start]])
  rest <- lines[seq_along(lines) > start]
  rows <- split_lines(rest, sep, max(count_unquoted(rest, sep)) + 1, character())
  if (is.null(rows)) stop_unsplit(rest, sep, start)
  cells <- do.call(cbind, lapply(rows$columns, tidy_cells))
  layout <- split_header(cells, if (!is.null(skip)) skip - length(comments), options$header)
  width <- if (layout$first > layout$row) rows$counts[[layout$row]] else max(rows$counts)
  if (is.null(skip) && is_header_comment(lines[start], sep, width, layout, options)) {
    above <- lines[utils::head(comments, -1)]
    return(replace(layout_of_lines(lines, length(above), options), "above", list(above)))
  }
  if (is.null(skip)) layout$above <- c(lines[comments], layout$above)
  header <- layout$header[seq_len(width)]
  below <- seq_len(nrow(cells)) >= layout$first
  sample <- lapply(seq_len(width), function(j) replace(cells[below, j], cells[below, j] %in% options$na, NA))
  c(layout[c("above", "lacks_header")], list(
    header = header, sep = sep, width = width,
    lines = lines[seq_len(start + c(rows$starts, length(rest) + 1)[[layout$first]] - 1)],
    sample = rlang::set_names(sample, header_names(header))
  ))
}

# A header too may start with a hash, as in "#,name" or "# of loans,region".
is_header_comment <- function(line, sep, width, layout, options) {
  length(line) == 1 && !isFALSE(options$header) && count_unquoted(line, sep) + 1 == width &&
    or_else(layout$is_data, !startsWith(line, "# "))
}

check_separator <- function(sep) {
  if (!rlang::is_string(sep) || nchar(sep, "bytes") != 1 || grepl("[\"\r\n.[:alnum:]]", sep)) {
    stop_argument("sep", "one character, such as \";\"", sep)
  }
}

# The separator that most lines have the same number of. A comma comes last, since it may be a
# decimal mark.
find_separator <- function(lines) {
  candidates <- c("\t", ";", "|", ",")
  bare <- without_quoted(lines, candidates)
  agreement <- vapply(candidates, function(sep) {
    counts <- stringi::stri_count_fixed(bare, sep)
    max(tabulate(counts), 0) * (mean(counts > 0) > 0.3)
  }, 0)
  is_one_column <- !grepl(",", lines[[1]]) && all(grepl("^ *[-+]?[0-9]+(,[0-9]+)? *$", lines[-1]))
  if (is_one_column) "\t" else candidates[[which.max(agreement)]]
}

count_unquoted <- function(lines, sep) stringi::stri_count_fixed(without_quoted(lines, sep), sep)
