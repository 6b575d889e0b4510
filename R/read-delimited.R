read_text <- function(path, encoding) {
  size <- file.size(path)
  if (size > 2e9) {
    stop_prepline("limit", c(
      "{.file {path}} is past the limit of 2 GB.",
      i = "Give its path to {.fn fit_recipe}, which then reads it with DuckDB."
    ))
  }
  bytes <- list(readBin(path, "raw", size))
  text <- tryCatch(iconv(bytes, encoding, "UTF-8"), error = function(error) NA)
  if (is.na(text) || !validUTF8(text)) {
    stop_prepline("encoding", c(
      "{.file {path}} is not text in the encoding {.val {encoding}}.",
      i = "Set {.arg encoding} to the one that it was saved in, such as {.val windows-1251},
           {.val windows-1252} or {.val UTF-16}."
    ))
  }
  if (grepl("\r", text, fixed = TRUE)) {
    text <- stringi::stri_replace_all_regex(text, "\\r\\n?", "\n")
  }
  text
}

# The `columns` under the `header`, the text `above` it, and the decimal `mark` that they suggest.
# The first rows are read as text, to find the layout and the columns that fread() can safely type.
read_delimited <- function(text, skip, na, decimal) {
  lines <- stringi::stri_split_fixed(text, "\n", n = 1001)[[1]]
  start <- utils::head(lines, 1000)
  filled <- which(!is.na(trim_text(start)))
  if (length(filled) == 0) stop_prepline("empty", "The file holds no table.")
  sep <- find_separator(start[filled])
  counts <- count_fields(start, sep)
  ends <- which(!is.na(counts) & seq_along(counts) %in% filled)
  width <- max(counts, 1, na.rm = TRUE)
  first <- fread_cells(start[seq_len(max(ends, 1))], sep, width, character())
  cells <- matrix(trim_text(unlist(first, use.names = FALSE)), ncol = length(first))
  layout <- split_header(cells, skip)

  sample <- lapply(asplit(cells[-seq_len(layout$row), , drop = FALSE], 2), function(x) x[!is.na(x)])
  verdicts <- lapply(sample, function(x) judge_text(x, rep(1, length(x)), 1, decimal %||% NA))
  mark <- decimal %||% common_mark(verdicts) %||% if (sep == ";") NA
  is_plain <- vapply(verdicts, function(x) x$type == "number", TRUE)
  body <- c(start, lines[-seq_along(start)])[-seq_len(ends[[min(layout$row, length(ends))]])]
  columns <- fread_cells(body, sep, length(first), na, which(is_plain), mark)
  check_long_rows(columns, counts[ends[layout$row]])
  report_short_rows(columns, max(which(!is.na(layout$header)), 1), body, sep)
  c(layout, list(columns = columns, mark = mark))
}

count_fields <- function(lines, sep) {
  connection <- textConnection(lines, encoding = "UTF-8")
  on.exit(close(connection))
  counts <- utils::count.fields(connection, sep, "\"", blank.lines.skip = FALSE, comment.char = "")
  # A stray quote, as in 5" pipe, would hide every later line.
  is_whole <- length(counts) == length(lines) && !is.na(counts[[length(counts)]])
  if (is_whole && mean(is.na(counts)) < 0.9) {
    return(counts)
  }
  stringi::stri_count_fixed(gsub("\"[^\"]*\"", "", lines), sep) + 1L
}

# The separator that splits the most lines into one same number of fields. A comma comes last, since
# it may be a decimal mark.
find_separator <- function(lines) {
  candidates <- c("\t", ";", "|", ",")
  agreement <- vapply(candidates, function(sep) {
    counts <- stats::na.omit(count_fields(lines, sep))
    max(tabulate(counts[counts > 1]), 0) * (mean(counts > 1) > 0.3)
  }, 0)
  best <- candidates[[which.max(agreement)]]
  is_one_column <- !grepl(",", lines[[1]]) && all(grepl("^ *[-+]?[0-9]+(,[0-9]+)? *$", lines[-1]))
  if (is_one_column) "\t" else best
}

# Every row of `lines`, as text except in the `typed` columns. A first row of our own fixes the
# width, and leaves fread() no layout to guess.
fread_cells <- function(lines, sep, width, na, typed = integer(), mark = NULL) {
  header <- paste0("V", seq_len(width + 1), collapse = sep)
  text <- stringi::stri_flatten(c(header, lines, ""), "\n")
  dec <- if (identical(mark, ",") && sep != ",") "," else "."
  read <- function(typed) {
    problem <- NULL
    # fread() must be left to finish, or its next call complains.
    remember <- function(condition) {
      problem <<- condition
      tryInvokeRestart("muffleWarning")
    }
    cells <- withCallingHandlers(warning = remember, error = stop_unreadable, data.table::fread(
      text = text, sep = sep, dec = dec, header = TRUE, skip = 0, fill = TRUE,
      blank.lines.skip = TRUE, na.strings = unique(c("", na)), encoding = "UTF-8",
      colClasses = list(character = setdiff(seq_len(width + 1), typed)), keepLeadingZeros = TRUE,
      integer64 = "character", data.table = FALSE, showProgress = FALSE, nThread = thread_count()
    ))
    if (!is.null(problem)) stop_unreadable(problem)
    cells
  }
  columns <- as_columns(read(typed))
  is_safe <- function(x) {
    is.character(x) || (rlang::is_bare_numeric(x) && !any(abs(x) >= 1e15 & is.finite(x)))
  }
  if (!all(vapply(columns[typed], is_safe, TRUE))) columns <- as_columns(read(integer()))
  unname(lapply(columns, function(x) {
    if (is.character(x)) undouble_quotes(x) else replace(x, is.nan(x), NA)
  }))
}

# fread() leaves quotes doubled. A cell with a lone quote was not quoted, and is right as it is.
undouble_quotes <- function(x) {
  doubled <- grep("\"\"", x, fixed = TRUE)
  doubled <- doubled[!grepl("\"", gsub("\"\"", "", x[doubled], fixed = TRUE), fixed = TRUE)]
  replace(x, doubled, gsub("\"\"", "\"", x[doubled], fixed = TRUE))
}

stop_unreadable <- function(condition) {
  stop_prepline("file", parent = condition, c(
    "Some rows do not fit the table, and would be lost or merged.",
    i = "Look for an unclosed quote, or a separator inside a cell that is not quoted."
  ))
}

check_long_rows <- function(columns, width) {
  if (!is.null(width) && !is.na(width) && length(columns) > width) {
    long <- which(Reduce(`|`, lapply(columns[-seq_len(width)], function(x) !is.na(x) & x != "")))
    if (length(long) > 0) {
      stop_prepline("file", c(
        "Row {long[[1]]} has more cells than the header's {width}.",
        i = "Quote cells that hold the separator, or set {.arg skip} if the header is further down."
      ))
    }
  }
}

# A row cut short leaves the last column missing, so only such rows are counted.
report_short_rows <- function(columns, width, body, sep) {
  is_suspect <- is.na(columns[[width]])
  if (!any(is_suspect)) {
    return(invisible())
  }
  lines <- unlist(stringi::stri_split_fixed(body, "\n", omit_empty = TRUE))
  # Where a cell spans lines, rows and lines do not pair up, and all are counted.
  if (length(lines) == length(is_suspect)) lines <- lines[is_suspect]
  short <- lines[which(count_fields(lines, sep) < width)]
  short <- short[!is.na(trim_text(gsub(sep, "", short, fixed = TRUE)))]
  if (length(short) > 0) {
    inform_prepline("short", c(
      "{count_of(length(short), 'row')} had fewer cells than the header; the rest are missing.",
      i = "The first is {.val {shorten(short[[1]], 60)}}."
    ))
  }
}
