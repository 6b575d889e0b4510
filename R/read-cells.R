# Splitting text into cells, which fread() does. It guesses what it is not told, and may drop or
# merge lines as it does, so each result must account for every line.

# The `n` columns of a file, or NULL if fread() finds others or has any complaint. They are text,
# except those of the `plain` columns that stay as plain as their sample; see plain_columns().
# fread() can type times only if it may drop leading zeros, which the caller must then look for.
fread_columns <- function(path, n, sep, na, plain = NULL, ...) {
  is_clean <- TRUE
  # fread() must be left to finish, or its next call complains.
  remember <- function(warning) {
    is_clean <<- FALSE
    tryInvokeRestart("muffleWarning")
  }
  columns <- withCallingHandlers(warning = remember, tryCatch(
    data.table::fread(
      file = path, sep = sep, dec = plain$mark %||% ".", na.strings = unique(c("", na)), ...,
      colClasses = list(character = setdiff(seq_len(n), plain$at)), encoding = "UTF-8",
      keepLeadingZeros = !"time" %in% plain$kinds, integer64 = "character", logical01 = FALSE,
      tz = "UTC",
      data.table = FALSE, showProgress = FALSE, verbose = FALSE, nThread = thread_count()
    ),
    error = function(error) NULL
  ))
  if (!is_clean || length(columns) != n) {
    return(NULL)
  }
  columns <- unname(as_columns(columns))
  is_kept <- as.logical(Map(is_still_plain, columns[plain$at], plain$kinds))
  if (all(is_kept)) {
    return(columns)
  }
  fread_columns(path, n, sep, na, only_plain(plain, is_kept), ...)
}

# For any lines: the `n` `columns` of the rows that are not blank, the line at which each `starts`,
# the `counts` of their cells, and whether the quotes `are_stray` and were taken as text. NULL if
# even that does not split them.
split_lines <- function(lines, sep, n, na, plain = NULL) {
  n <- max(n, 2)
  path <- tempfile("prepline")
  on.exit(unlink(path))
  # A first and a last row of our own leave fread() no layout to guess.
  framed <- c(paste0("V", seq_len(n), collapse = sep), lines, paste0("\"\"", sep))
  writeLines(framed, path, useBytes = TRUE)
  read <- function(...) {
    columns <- fread_columns(path, n, sep, na, ..., header = TRUE, skip = 0, fill = TRUE)
    if (!is.null(columns)) place_rows(lapply(columns, utils::head, -1), lines, sep)
  }
  # Some versions of fread() crash on a stray quote when they fill rows.
  rows <- if (!has_stray_quote(lines, sep)) read(plain)
  if (!is.null(rows)) {
    return(c(rows, are_stray = FALSE))
  }
  rows <- read(quote = "")
  if (!is.null(rows)) {
    rows$columns <- lapply(rows$columns, stringi::stri_replace_first_regex, "^\"(.*)\"$", "$1")
    c(rows, are_stray = TRUE)
  }
}

# Each line break and separator of the lines is either between cells or inside one. NULL if they
# do not add up.
place_rows <- function(columns, lines, sep) {
  inside <- function(mark) {
    counts <- lapply(Filter(is.character, columns), stringi::stri_count_fixed, mark)
    Reduce(function(sum, x) sum + replace(x, is.na(x), 0L), counts, integer(length(columns[[1]])))
  }
  spans <- 1L + inside("\n")
  if (sum(spans) != length(lines)) {
    return(NULL)
  }
  ends <- cumsum(spans)
  separators <- cumsum(as.double(stringi::stri_count_fixed(lines, sep)))[ends]
  counts <- 1 + diff(c(0, separators)) - inside(sep)
  starts <- ends - spans + 1L
  kept <- which(counts > 1 | !is.na(trim_text(lines[starts])))
  list(
    columns = lapply(columns, `[`, kept), starts = starts[kept], counts = counts[kept],
    spans = spans[kept]
  )
}

# fread() leaves quotes doubled. A cell with a lone quote was not quoted, and is right as it is.
tidy_cells <- function(x, options) {
  if (are_bare_cells_cpp(x)) {
    return(x)
  }
  distinct <- unique(x)
  if (!all(validUTF8(distinct))) stop_encoding(options)
  doubled <- grep("\"\"", distinct, fixed = TRUE)
  doubled <- doubled[!grepl("\"", gsub("\"\"", "", distinct[doubled], fixed = TRUE), fixed = TRUE)]
  tidy <- trim_cells_cpp(
    replace(distinct, doubled, gsub("\"\"", "\"", distinct[doubled], fixed = TRUE))
  )
  if (identical(tidy, distinct)) x else tidy[data.table::chmatch(x, distinct)]
}

# What is between a cell's quotes, where a quote is doubled or else follows a backslash.
quoted_patterns <- c("[^\"]*+(?:\"\"[^\"]*+)*+", "[^\"\\\\]*+(?:\\\\[\\s\\S][^\"\\\\]*+)*+")

# The lines without their well-quoted cells, to guess a separator or point to a fault.
without_quoted <- function(lines, separators, inside = quoted_patterns[[1]]) {
  codes <- utf8ToInt(paste(c(separators, "\n"), collapse = ""))
  edge <- paste(sprintf("\\x%02x", codes), collapse = "")
  pattern <- sprintf("(?<![^%1$s]) *\"%2$s\" *(?![^%1$s])", edge, inside)
  bare <- stringi::stri_replace_all_regex(paste(lines, collapse = "\n"), pattern, "")
  stringi::stri_split_fixed(bare, "\n")[[1]]
}

# Whether some cell opens a quote and does not close it properly.
has_stray_quote <- function(lines, sep) {
  lines <- lines[stringi::stri_detect_fixed(lines, "\"")]
  opening <- sprintf("(?<![^\\x%02x]) *\"", utf8ToInt(sep))
  remains <- function(inside) {
    any(stringi::stri_detect_regex(without_quoted(lines, sep, inside), opening))
  }
  remains(quoted_patterns[[1]]) && remains(quoted_patterns[[2]])
}

# The first line that has a stray quote if it is taken alone, or NA.
stray_quote_line <- function(lines, sep) {
  quoted <- grep("\"", lines, fixed = TRUE)
  quoted[Position(function(line) has_stray_quote(line, sep), lines[quoted])]
}

# `before` is the number of the file's lines that come before `lines`.
stop_unsplit <- function(lines, sep, before) {
  at <- or_else(stray_quote_line(lines, sep), which.max(stringi::stri_count_fixed(lines, sep)))
  stop_prepline("file", c(
    "Some rows do not fit the table, and would be lost or merged.",
    i = "Look for an unclosed quote, or a separator inside a cell that is not quoted, from line
         {format_count(before + at)}: {.val {shorten(lines[[at]], 60)}}."
  ))
}
