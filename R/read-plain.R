# Columns whose spelling is so plain that fread() and DuckDB can type them as they read, which is
# far quicker than making text of every cell.

plain_pattern <- function(kind, mark) {
  switch(kind,
    whole = "0|[1-9][0-9]{0,8}|[-+][0-9]{1,9}",
    number = sprintf("[-+]?(0|[1-9][0-9]{0,14})([%s][0-9]+)?([eE][-+]?[0-9]{1,2})?", mark),
    time = "[12]\\d{3}-\\d\\d-\\d\\d[T ]\\d\\d(:[0-5]\\d){2}([.]\\d{1,6})?(Z|[+]00(:00)?)?"
  )
}

# The position `at` which each plain column is, and their `kinds`, `samples` and decimal `mark`. A
# column is plain if its sample has one plain reading, and parse_cells() agrees with that.
plain_columns <- function(sample, sep, survey, options) {
  sample <- lapply(sample, function(x) unique(x[!is_missing_word(x)]))
  by_mark <- lapply(c(".", if (sep != ",") ","), function(mark) {
    kinds <- vapply(sample, plain_kind, "", mark)
    plain <- list(at = seq_along(sample), kinds = kinds, samples = sample, mark = mark)
    only_plain(plain, !is.na(kinds))
  })
  plain <- by_mark[[which.max(vapply(by_mark, function(plain) length(plain$at), 0L))]]
  # A misfit is better named when the whole column is parsed, which knows its row.
  parse <- function(name) {
    tryCatch(
      suppressMessages(parse_cells(plain$samples[name], options))$columns[[1]],
      prepline_error_spelling = function(error) NULL
    )
  }
  parsed <- lapply(names(plain$samples), parse)
  agrees <- function(text, kind, values) {
    if (kind == "time") {
      # A time with an offset would be moved to UTC, and perhaps to another day.
      return(identical(attr(values, "tzone"), "UTC") && !survey$has_offset)
    }
    is.numeric(values) && all(values == parse_numbers(text, plain$mark))
  }
  only_plain(plain, as.logical(Map(agrees, plain$samples, plain$kinds, parsed)))
}

plain_kind <- function(x, mark) {
  all_match <- function(pattern) all(stringi::stri_detect_regex(x, sprintf("^(%s)$", pattern)))
  fits <- function(kind) length(x) > 0 && all_match(plain_pattern(kind, mark))
  kind <- Find(fits, c("whole", "number", "time")) %||% NA_character_
  # Only other values can tell whether 1.234 has decimals or thousands.
  is_open <- kind %in% "number" && all_match("[^.,]*|[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
  if (is_open) NA_character_ else kind
}

only_plain <- function(plain, is_kept) {
  fields <- c("at", "kinds", "samples")
  replace(plain, fields, lapply(plain[fields], `[`, is_kept))
}

without_times <- function(plain) only_plain(plain, plain$kinds != "time")

# Whether what fread() made of a whole column is text, or of the `kind` that its sample was.
is_still_plain <- function(x, kind) {
  is.character(x) || switch(kind,
    whole = rlang::is_bare_integer(x),
    number = rlang::is_bare_double(x) && are_within_cpp(x, -1e15, 1e15),
    time = inherits(x, "POSIXct") && are_within_cpp(x, -3e10, 2.6e11)
  )
}
