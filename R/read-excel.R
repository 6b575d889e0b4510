# A sheet as a grid; see type_grid(). Cells that Excel typed keep their type.
read_sheet <- function(path, options) {
  rlang::check_installed("readxl", "to read Excel files.")
  read <- function(last_row, na) {
    tryCatch(
      unname(as_columns(readxl::read_excel(
        path, sheet, options$range %||% readxl::cell_limits(c(1, 1), c(last_row, NA)),
        col_names = FALSE, col_types = "list", na = na, .name_repair = "minimal", progress = FALSE
      ))),
      error = function(error) {
        stop_prepline("file", "Could not read that sheet of {.file {options$path}}.", parent = error)
      }
    )
  }
  sheet <- options$sheet %||% if (!any(grepl("!", options$range))) first_visible_sheet(path)
  n_first <- 100 + (options$skip %||% 0)
  first <- lapply(read(n_first, ""), function(cells) sheet_text(utils::head(cells, n_first)))
  cells <- matrix(as.character(unlist(first)), ncol = max(length(first), 1))
  layout <- split_header(cells, options$skip, options$header)
  report_header(layout)
  columns <- lapply(read(NA, c("", options$na)), function(cells) {
    sheet_column(cells[seq_along(cells) >= layout$first], options$decimal %||% ".")
  })
  if (length(columns) == 0) columns <- list(character())
  absent <- rep(list(rep(NA, length(columns[[1]]))), max(length(first) - length(columns), 0))
  list(columns = c(columns, absent), header = layout$header)
}

# readxl does not say which sheets are hidden, but the workbook's index does. An .xls file has none,
# and for a damaged one readxl has the better error.
first_visible_sheet <- function(path) {
  index <- unz(path, "xl/workbook.xml")
  on.exit(close(index))
  xml <- tryCatch(suppressWarnings(readChar(index, 1e6, TRUE)), error = function(error) "")
  sheets <- regmatches(xml, gregexpr("<(\\w+:)?sheet\\s[^>]*>", xml, useBytes = TRUE))[[1]]
  is_hidden <- grepl("\\sstate=[\"'](hidden|veryHidden)", sheets, useBytes = TRUE)
  at <- match(FALSE, is_hidden, nomatch = 1L)
  if (at > 1) inform_prepline("skipped", "Skipped {count_of(at - 1, 'hidden sheet')}.")
  at
}

sheet_column <- function(cells, mark) {
  values <- unlist(cells)
  is_known <- !is.na(values)
  if (!any(is_known) || !all(vapply(cells[is_known], rlang::is_bare_double, TRUE))) {
    return(sheet_text(cells, mark))
  }
  is_whole <- all(values == round(values) & abs(values) < 2^31, na.rm = TRUE)
  if (is_whole) as.integer(values) else values
}

# Mixed cells as text that parses back to them.
sheet_text <- function(cells, mark = ".") {
  is_time <- vapply(cells, inherits, TRUE, "POSIXct")
  is_number <- vapply(cells, is.double, TRUE) & !is_time
  text <- rep(NA_character_, length(cells))
  text[!is_time & !is_number] <- trim_text(vapply(cells[!is_time & !is_number], as.character, ""))
  text[is_number] <- chartr(".", mark, cell_text(as.double(unlist(cells[is_number]))))
  text[is_time] <- cell_text(.POSIXct(as.double(unlist(cells[is_time])), "UTC"))
  text
}
