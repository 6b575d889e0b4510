# A sheet in the form that read_delimited() gives. Cells that Excel typed keep their type.
read_sheet <- function(path, sheet, skip, na) {
  rlang::check_installed("readxl", "to read Excel files.")
  read <- function(rows, ...) {
    tryCatch(
      as_columns(readxl::read_excel(
        path, sheet, readxl::cell_limits(c(rows[[1]], 1), c(rows[[2]], NA)),
        col_names = FALSE, .name_repair = "minimal", progress = FALSE, ...
      )),
      error = function(error) {
        stop_prepline("file", "Could not read that sheet of {.file {path}}.", parent = error)
      }
    )
  }
  first <- read(c(1, 100), col_types = "text")
  cells <- matrix(trim_text(as.character(unlist(first))), ncol = max(length(first), 1))
  layout <- split_header(cells, skip)
  columns <- lapply(read(c(layout$row + 1, NA), col_types = "list", na = c("", na)), sheet_column)
  if (length(columns) == 0) columns <- rep(list(character()), length(first))
  absent <- rep(list(rep(NA, length(columns[[1]]))), max(length(first) - length(columns), 0))
  c(layout, list(columns = unname(c(columns, absent)), mark = NULL))
}

# A column of mixed cells becomes text that parses back to them.
sheet_column <- function(cells) {
  values <- unlist(cells)
  is_time <- vapply(cells, inherits, TRUE, "POSIXct")
  is_number <- vapply(cells, is.double, TRUE) & !is_time
  is_known <- !is.na(values)
  if (all(is_number[is_known]) && any(is_known)) {
    is_whole <- all(values == round(values) & abs(values) < 2^31, na.rm = TRUE)
    return(if (is_whole) as.integer(values) else values)
  }
  text <- rep(NA_character_, length(cells))
  text[is_known] <- vapply(cells[is_known], as.character, "")
  text[is_number] <- exact_numbers(as.double(unlist(cells[is_number])))
  seconds <- round(as.double(unlist(cells[is_time])))
  layout <- if (any(seconds %% 86400 != 0)) "%F %T" else "%F"
  text[is_time] <- format(.POSIXct(seconds, "UTC"), layout)
  text
}
