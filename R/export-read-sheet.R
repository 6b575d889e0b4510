# Whatever read_card() is given, as the table that write_card() writes.

sheet_fields <- c(
  column = "text", input = "text", condition = "text", lower = "number", upper = "number",
  level = "text", bin = "text", points = "number", formula = "text", reason_code = "text",
  reason_text = "text", reason_baseline = "number"
)

as_card_sheet <- function(x) {
  if (rlang::is_string(x)) x <- read_card_file(x)
  if (rlang::is_bare_list(x) && length(x) > 0 && all(vapply(x, is.data.frame, TRUE))) {
    x <- data.table::rbindlist(x, fill = TRUE)
  }
  if (!is.data.frame(x)) stop_argument("x", "a card's file, table or list of tables", x)
  is_peer <- "variable" %in% names(x) && !"condition" %in% names(x)
  sheet <- if (is_peer) peer_sheet(x) else own_sheet(x)
  lacking <- sheet$column[!is.finite(sheet$points)]
  if (length(lacking) > 0) stop_sheet(lacking[[1]], "has a row without points")
  if (sum(sheet$condition == "base") > 1) stop_sheet("(base)", "has more than one row")
  sheet
}

stop_sheet <- function(column, problem) {
  stop_prepline("card", column = column, c(
    "On this card, {.var {column}} {problem}.",
    i = "Correct its rows; {.help prepline::write_card} describes them."
  ))
}

# Every cell as it stands, since read_data() would trim levels and take some for missing.
read_card_file <- function(path) {
  check_file(path, "x")
  connection <- gzfile(path, "rb")
  on.exit(close(connection))
  bytes <- raw()
  while (length(more <- readBin(connection, "raw", 1e6)) > 0) bytes <- c(bytes, more)
  text <- if (!any(bytes == 0)) {
    sub("^\ufeff", "", `Encoding<-`(rawToChar(bytes), "UTF-8"), useBytes = TRUE)
  }
  is_text <- length(text) == 1 && validUTF8(text) && grepl("\n", text, fixed = TRUE)
  cells <- if (is_text) {
    tryCatch(warning = function(cause) NULL, data.table::fread(
      text = text, colClasses = "character", na.strings = NULL, strip.white = FALSE, header = TRUE,
      encoding = "UTF-8", data.table = FALSE
    ))
  }
  if (is.null(cells)) {
    stop_prepline("file", c(
      "{.file {path}} is not a whole table of UTF-8 text.",
      i = "Save it as CSV in UTF-8, or read it yourself and give the data frame."
    ))
  }
  new_data_frame(lapply(cells, gsub, pattern = "\"\"", replacement = "\"", fixed = TRUE))
}

own_sheet <- function(x) {
  check_has_columns(names(x), setdiff(names(sheet_fields)[1:8], "bin"), "x")
  fields <- sheet_fields[names(sheet_fields) %in% names(x)]
  sheet <- new_data_frame(Map(sheet_cells, as_columns(x, names(fields)), names(fields), fields))
  if (anyNA(sheet$column) || anyNA(sheet$condition)) {
    stop_argument("x", "a card whose every row has a `column` and a `condition`", x)
  }
  is_level <- sheet$condition == "level"
  for (column in sheet$column[is_level & (is.na(sheet$level) | is.numeric(x$level))]) {
    stop_sheet(column, "has a level that was not read as text, so give the file's path")
  }
  sheet$formula <- sheet[["formula"]] %||% rep(NA_character_, nrow(sheet))
  labels <- ifelse(is_level, sheet$level, paste0("(", sheet$condition, ")"))
  is_range <- sheet$condition == "range"
  labels[is_range] <- sprintf("(%s, %s]", sheet$lower, sheet$upper)[is_range]
  sheet$bin <- or_else(sheet[["bin"]] %||% labels, labels)
  sheet
}

sheet_cells <- function(x, field, kind) {
  if (kind == "text") {
    x <- sub("^'(?=[-=+@\t\r'])", "", enc2utf8(as.character(x)), perl = TRUE)
    return(if (field == "level") x else replace(x, x == "", NA))
  }
  if (is.numeric(x)) as.double(x) else exact_doubles(as.character(x))
}

check_sheet_column <- function(cases) {
  has <- function(...) cases$condition %in% c(...)
  is_computed <- anyNA(cases$input)
  allowed <- if (any(has("true"))) {
    is_computed & ifelse(is.na(cases$formula), has("other"), has("true"))
  } else if (is_computed) {
    has("missing", "special", "range") & !is.na(cases$formula) &
      cases$formula %in% cases$formula[[1]]
  } else {
    has("missing", "special", "range", "level", "other") & is.na(cases$formula)
  }
  ranges <- take_rows(cases, has("range"))
  ranges <- take_rows(ranges, order(ranges$lower))
  is_covered <- identical(c(-Inf, ranges$upper), c(ranges$lower, Inf)) &&
    all(ranges$lower < ranges$upper)
  keys <- new_table(
    condition = cases$condition, lower = ifelse(has("special"), cases$lower, NA),
    level = ifelse(has("level"), cases$level, NA)
  )
  problems <- c(
    "needs one input or formula, and conditions that suit it" =
      !all(allowed) || length(unique(cases$input)) > 1,
    "has ranges that do not hold every number once" =
      !any(has("true", "level", "other")) && !isTRUE(is_covered),
    "has a special row without a number" = anyNA(cases$lower[has("special")]),
    "has two rows for one value" = vctrs::vec_duplicate_any(take_rows(keys, !has("range", "true")))
  )
  if (any(problems)) stop_sheet(cases$column[[1]], names(which(problems))[[1]])
}

# From the scorecard package, whose `bin` joins intervals, values and "missing" with "%,%".
peer_sheet <- function(x) {
  check_has_columns(names(x), c("bin", "points"), "x")
  x <- new_table(
    column = enc2utf8(as.character(x$variable)), bin = enc2utf8(as.character(x$bin)),
    points = sheet_cells(x$points, "points", "number")
  )
  is_base <- x$column == "basepoints"
  base <- new_table(column = "(base)", condition = "base", points = x$points[is_base])
  bins <- take_rows(x, !is_base)
  sheet <- stack_tables(
    c(list(base), lapply(split(bins, factor(bins$column, unique(bins$column))), peer_cases))
  )
  sheet$formula <- NA_character_
  sheet
}

peer_cases <- function(bins) {
  pieces <- strsplit(bins$bin, "%,%", fixed = TRUE)
  bins <- take_rows(bins, rep(seq_along(pieces), lengths(pieces)))
  pieces <- unlist(pieces)
  ends <- stringi::stri_match_first_regex(
    pieces, "^(?:\\[([^,]+),([^,]+)\\)|\\(([^,]+),([^,]+)\\])$"
  )
  number <- function(text) suppressWarnings(as.double(text))
  end <- function(open, closed) {
    x <- number(open)
    or_else(ifelse(is.finite(x), -just_above(-x), x), number(closed))
  }
  lower <- end(ends[, 2], ends[, 4])
  upper <- end(ends[, 3], ends[, 5])
  is_range <- !is.na(lower) & !is.na(upper)
  is_missing <- pieces %in% "missing"
  cases <- if (any(is_range) && all(is_range | is_missing | !is.na(number(pieces)))) {
    condition <- ifelse(is_range, "range", ifelse(is_missing, "missing", "special"))
    cases <- new_cases(condition, or_else(lower, number(pieces)), or_else(upper, number(pieces)))
    holds <- is_range & lower < -999 & upper >= -999
    at <- c(which(condition == "special" & cases$lower == -999), which(holds))[1]
    added <- new_cases("special", setdiff(c(-Inf, Inf), cases$lower[condition == "special"]))
    list(own = cases, added = added, at = at)
  } else {
    added <- new_cases("level", level = setdiff(c("", " ", "missing"), pieces[!is_missing]))
    own <- new_cases(ifelse(is_missing, "missing", "level"), level = pieces)
    list(own = own, added = added, at = which(is_missing)[1])
  }
  added <- take_rows(cases$added, rep(!is.na(cases$at), nrow(cases$added)))
  bins <- take_rows(bins, c(seq_along(pieces), rep(cases$at, nrow(added))))
  new_data_frame(c(bins, list(input = bins$column), stack_tables(list(cases$own, added))))
}
