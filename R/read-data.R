#' Read a CSV, TSV or Excel file as people save it
#'
#' Finds the separator and the header, drops empty rows, trims cells, and reads numbers and dates in
#' their usual spellings. What cannot be read safely stays text, with a message that names the
#' cause. No row with anything in it is dropped in silence. A row with too many cells is an error,
#' and one with too few is filled with missing values, with a message. A last row that starts with a
#' word such as `Total` and sums a column is skipped, also with a message.
#'
#' @section Numbers:
#' The decimal mark may be a point or a comma, and thousands may be grouped. Where a column allows
#' both readings, as 1,234 does, the other columns decide; if they cannot, it stays text. So do
#' codes with a leading zero and whole numbers of over 15 digits. Among numbers and dates, `n/a`,
#' `-`, `null` and spreadsheet errors such as `#DIV/0!` are missing.
#'
#' @section Dates:
#' Dates may be numeric, or have English month names, and may have a time, which gives a date-time
#' in UTC. With points the day comes first. Otherwise, as in 01/10/2009, some value in the column
#' must show the order. A date such as 15-12-16 could also start with its year, unless other columns
#' put that last. Two-digit years mean 1969 to 2068.
#'
#' @param path The file: Excel if it ends in `.xlsx`, `.xlsm` or `.xls`, and otherwise text of up to
#'   2 GB.
#' @param encoding A text file's encoding, such as `"windows-1251"`; see [iconvlist()].
#' @param decimal,dates The decimal mark, `"."` or `","`, and the order of a date, `"dmy"`, `"mdy"`
#'   or `"ymd"`, for columns whose own values do not show it.
#' @param skip The number of rows above the header, not counting blank lines. By default the header
#'   is the first row that names every column.
#' @param na Text that means missing in any column, unless it is quoted. An empty cell always does.
#' @param sheet An Excel sheet's name or position.
#' @return A data frame.
#' @references Gruzdev, A. (2023). *Preliminary Data Preparation in Python*, volume 2, part 3,
#'   section 5.
#' @family ways to load and look
#' @examples
#' path <- tempfile(fileext = ".csv")
#' writeLines(c("Loans in March", "id;opened;amount", "007;15.03.2024;1 250,50"), path)
#' read_data(path)
#' @export
read_data <- function(path, encoding = "UTF-8", decimal = NULL, dates = NULL, skip = NULL,
                      na = "NA", sheet = 1) {
  read_file(path, encoding, decimal, dates, skip, na, sheet)$data
}

# The file's `data`, and the `spellings` of its columns; see parse_columns(). Columns that are named
# in `spellings` are read as those say.
read_file <- function(path, encoding = "UTF-8", decimal = NULL, dates = NULL, skip = NULL,
                      na = "NA", sheet = 1, spellings = list()) {
  check_file(path)
  check_string(encoding)
  check_parsing(decimal, dates)
  if (!is.null(skip)) check_number(skip, min = 0, whole = TRUE)
  if (!is.character(na)) stop_argument("na", "text", na)
  grid <- if (grepl("[.]xls[xm]?$", path, ignore.case = TRUE)) {
    read_sheet(path, sheet, skip, na)
  } else {
    read_delimited(read_text(path, encoding), skip, na, decimal)
  }
  if (length(grid$above) > 0) {
    inform_prepline("skipped", "Skipped above the header: {.val {shorten(grid$above, 60)}}.")
  }
  columns <- lapply(grid$columns, function(x) if (is.character(x)) by_distinct(x, trim_text) else x)
  columns <- drop_empty_rows(name_columns(columns, grid$header))
  parse <- function(columns) parse_columns(columns, decimal, dates, grid$mark, spellings)
  parsed <- parse(drop_total_row(columns, function(columns) parse(columns)$columns))
  list(data = list2DF(parsed$columns), spellings = parsed$spellings)
}

by_distinct <- function(x, f, ...) {
  distinct <- unique(x)
  f(distinct, ...)[data.table::chmatch(x, distinct)]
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

# The `header`, and the text of the rows `above` it.
split_header <- function(cells, skip) {
  if (!any(!is.na(cells))) stop_prepline("empty", "The file holds no table.")
  row <- if (is.null(skip)) find_header(cells) else skip + 1
  if (row > nrow(cells)) stop_argument("skip", "less than the number of rows", skip)
  row_text <- function(i) paste(stats::na.omit(cells[i, ]), collapse = " ")
  above <- vapply(seq_len(row - 1), row_text, "")
  list(row = row, header = cells[row, ], above = if (is.null(skip)) above[nzchar(above)])
}

name_columns <- function(columns, header) {
  header <- header[seq_along(columns)]
  is_blank <- is.na(header) & vapply(columns, function(x) all(is.na(x)), TRUE)
  names <- make.unique(or_else(header, paste0("V", seq_along(header))), sep = "_")
  column <- names[!is_blank & (is.na(header) | names != header)]
  if (length(column) > 0) {
    message <- "Columns with no name, or a repeated one, are called {.var {column}}."
    inform_prepline("names", message, column = column)
  }
  rlang::set_names(columns, names)[!is_blank]
}

drop_empty_rows <- function(columns) {
  empty <- which(is.na(columns[[1]]))
  for (x in columns[-1]) empty <- empty[is.na(x[empty])]
  if (length(empty) == 0) {
    return(columns)
  }
  inform_prepline("skipped", "Skipped {count_of(length(empty), 'empty row')}.")
  as.list(take_rows(columns, -empty))
}
