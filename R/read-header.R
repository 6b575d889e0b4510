# Where a table starts among the first rows' `cells`, a matrix of trimmed text, and what its columns
# are called.

# The `header`, the `row` at which the table starts and the `first` row of data. `is_data` says
# whether that `row` looks like those below it, and is NA if they are all text.
split_header <- function(cells, skip, header) {
  is_filled <- rowSums(!is.na(cells)) > 0
  if (!any(is_filled)) stop_prepline("empty", "The file holds no table.")
  row <- if (!is.null(skip)) skip + 1 else if (isFALSE(header)) which.max(is_filled)
  row <- row %||% find_header(cells)
  if (row > nrow(cells)) stop_argument("skip", "less than the number of rows", skip)
  rows <- cells[row:min(row + 50, nrow(cells)), , drop = FALSE]
  is_data <- starts_with_data(rows)
  has_header <- header %||% (!is.null(skip) || !isTRUE(is_data))
  is_used <- colSums(!is.na(cells[row:nrow(cells), , drop = FALSE])) > 0
  row_text <- function(i) paste(stats::na.omit(cells[i, ]), collapse = " ")
  list(
    row = row, first = row + has_header, is_data = is_data,
    header = if (has_header) cells[row, ] else ifelse(is_used, paste0("V", seq_along(is_used)), NA),
    above = if (is.null(skip)) vapply(which(is_filled[seq_len(row - 1)]), row_text, ""),
    lacks_header = is.null(header) && !has_header
  )
}

report_header <- function(layout) {
  if (length(layout$above) > 0) {
    inform_prepline("skipped", "Skipped above the header: {.val {shorten(layout$above, 60)}}.")
  }
  if (layout$lacks_header) {
    inform_prepline("names", c(
      "The first row looks like data, so the columns are called {.var V1}, {.var V2} and so on.",
      i = "If it holds their names, set {.code header = TRUE}."
    ))
  }
}

# The header's row among the first rows' cells: the first that names every column in use, except
# perhaps a first one of row names. A title fills fewer.
find_header <- function(cells) {
  is_filled <- !is.na(cells)
  is_used <- colSums(is_filled) > 0
  counts <- rowSums(is_filled)
  lacks_first <- !is_filled[, which.max(is_used)] & counts == sum(is_used) - 1
  loose <- which(counts > sum(is_used) / 2 | (counts > 0 & lacks_first))[1]
  full <- which(counts > 0 & (counts == sum(is_used) | lacks_first))[1]
  is_data <- function(row) {
    recurs <- t(cells[-seq_len(row), , drop = FALSE]) == cells[row, ]
    numbers <- c(parse_numbers(cells[row, ], "."), parse_numbers(cells[row, ], ","))
    any(!is.na(numbers), recurs, na.rm = TRUE)
  }
  is_nearly_full <- isTRUE(counts[loose] > max(2, 0.7 * sum(is_used)))
  is_loose <- is.na(full) || full > 30 || is_nearly_full || is_data(full)
  or_else(if (is_loose) loose else full, which.max(counts > 0))
}

# Whether the first row has a number or a date wherever the others have. NA if they have none.
starts_with_data <- function(cells) {
  numbers <- matrix(or_else(parse_numbers(cells, "."), parse_numbers(cells, ",")), nrow(cells))
  is_date <- !is.na(parse_times(cells, "dmy")) | !is.na(parse_times(cells, "mdy"))
  is_known <- matrix(!is_missing_word(cells), nrow(cells))
  below <- function(x) colSums(matrix(x, nrow(cells))[-1, , drop = FALSE])
  fits <- function(is_kind) {
    is_typed <- below(is_kind) > 0.8 * below(is_known)
    matrix(is_kind, nrow(cells))[1, is_typed & is_known[1, ]]
  }
  fit <- c(fits(!is.na(numbers)), fits(is_date))
  if (length(fit) == 0) NA else all(fit) && !starts_with_series(numbers)
}

# Years, positions or numbers at equal steps name the columns of a wide table.
starts_with_series <- function(numbers) {
  first <- numbers[1, !is.na(numbers[1, ])]
  is_year <- function(x) x %in% 1900:2100
  below <- numbers[-1, !is.na(numbers[1, ])]
  steps <- unique(diff(first))
  is_even <- length(first) > 2 && length(steps) == 1 && isTRUE(steps > 0)
  length(first) > 0 && (is_even || (all(is_year(first)) && mean(is_year(below)) < 0.5))
}

header_names <- function(header) {
  make.unique(or_else(header, paste0("V", seq_along(header))), sep = "_")
}

# The names of the columns, or NA for one that has neither a name nor a value.
kept_names <- function(header, is_empty) {
  names <- replace(header_names(header), is.na(header) & is_empty, NA)
  column <- names[!is.na(names) & (is.na(header) | names != header)]
  if (length(column) > 0) {
    message <- "Columns with no name, or a repeated one, are called {.var {column}}."
    inform_prepline("names", message, column = column)
  }
  names
}

name_columns <- function(columns, header) {
  header <- header[seq_along(columns)]
  is_empty <- is.na(header)
  is_empty[is_empty] <- vapply(columns[is_empty], function(x) all(is.na(x)), TRUE)
  names <- kept_names(header, is_empty)
  if (all(is.na(names))) stop_prepline("empty", "The file holds no table.")
  rlang::set_names(columns[!is.na(names)], names[!is.na(names)])
}
