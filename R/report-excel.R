# The report's sections as the sheets of a workbook. Text goes into cells as text, never as a
# formula, and numbers stay numbers.

verdict_fills <- c(
  fail = "#F6C9C4", unclear = "#FBE7B2", pass = "#CDE8D0", `not judged` = "#E3E8ED"
)

write_workbook <- function(title, sections, path) {
  book <- openxlsx::createWorkbook(creator = "")
  # openxlsx reads the pictures only when it saves the book.
  folder <- tempfile()
  dir.create(folder)
  on.exit(unlink(folder, recursive = TRUE))
  for (sheet in names(sections)) {
    openxlsx::addWorksheet(book, sheet)
    widths <- if (sheet == "Verdicts") c(26, 12, 80, 16, 10, 10, 26, 10) else c(26, rep(14, 15))
    openxlsx::setColWidths(book, sheet, seq_along(widths), widths)
    blocks <- rlang::set_names(list(unclass(sections[[sheet]])), paste0(title, ": ", sheet))
    write_blocks(list(book = book, sheet = sheet, folder = folder), blocks, 1)
  }
  write_atomically(path, function(draft) openxlsx::saveWorkbook(book, draft))
}

# Writes from a `row` down, and gives the next free one.
write_blocks <- function(to, blocks, row) {
  bold <- openxlsx::createStyle(textDecoration = "bold")
  for (i in seq_along(blocks)) {
    block <- blocks[[i]]
    name <- rlang::names2(blocks)[[i]]
    if (nzchar(name)) {
      openxlsx::writeData(to$book, to$sheet, cell_text(name), startRow = row)
      openxlsx::addStyle(to$book, to$sheet, bold, row, 1)
      row <- row + 1
    }
    row <- if (rlang::is_bare_list(block)) {
      write_blocks(to, block, row)
    } else if (is.data.frame(block)) {
      write_cells(to, block, row, bold)
    } else if (is.character(block)) {
      lines <- strwrap(cell_text(block), 150)
      if (length(lines) > 0) openxlsx::writeData(to$book, to$sheet, lines, startRow = row)
      row + length(lines) + 1
    } else {
      file <- tempfile(tmpdir = to$folder, fileext = ".png")
      inches <- save_picture(block, file)
      openxlsx::insertImage(to$book, to$sheet, file, inches[[1]], inches[[2]], startRow = row)
      row + ceiling(inches[[2]] * 72 / 14) + 1
    }
  }
  row
}

write_cells <- function(to, table, row, header) {
  cells <- lapply(table, function(x) {
    if (is.logical(x)) x else if (is.numeric(x)) replace(x, is.nan(x), NA) else cell_text(x)
  })
  # A sheet has no infinite number.
  is_infinite <- vapply(cells, function(x) any(is.infinite(x)), TRUE)
  cells[is_infinite] <- lapply(cells[is_infinite], as.character)
  names(cells) <- cell_text(names(table))
  openxlsx::writeData(
    to$book, to$sheet, new_data_frame(cells), startRow = row, headerStyle = header
  )
  if (isTRUE(attr(table, "is_verdicts"))) {
    rows <- row + seq_len(nrow(table))
    wrapped <- openxlsx::createStyle(wrapText = TRUE, valign = "top")
    openxlsx::addStyle(to$book, to$sheet, wrapped, rows, seq_along(table), gridExpand = TRUE)
    for (verdict in unique(table$Verdict)) {
      style <- openxlsx::createStyle(fgFill = verdict_fills[[verdict]], valign = "top")
      openxlsx::addStyle(to$book, to$sheet, style, rows[table$Verdict == verdict], 2)
    }
  }
  row + nrow(table) + 2
}

cell_text <- function(x) {
  x <- printable_text(x)
  check_fits_sheet(x)
  x
}
