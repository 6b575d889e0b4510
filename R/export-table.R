# Writing a table in the format that a file's name says.

# Checks the path, and gives a function that writes columns to it. Those named in `exact` must keep
# every digit.
table_writer <- function(path, arg = rlang::caller_arg(path)) {
  format <- output_format(path, c("csv", "tsv", "xlsx"), arg)
  if (format == "xlsx") {
    rlang::check_installed("openxlsx", "to write an Excel file.")
    return(function(columns, exact) write_sheet(columns, path, exact))
  }
  function(columns, exact) write_delimited(columns, path, if (format == "tsv") "\t" else ",")
}

write_delimited <- function(columns, path, sep) {
  as_text <- function(x) {
    x <- sub("^([-=+@\t\r'])", "'\\1", enc2utf8(x))
    replace(enclose(x, "\""), is.na(x), NA)
  }
  fields <- lapply(columns, function(x) {
    switch(typeof(x),
      double = replace(exact_numbers(x), is.na(x), NA),
      character = as_text(x),
      x
    )
  })
  names(fields) <- as_text(names(columns))
  write_atomically(path, function(draft) {
    compress <- if (is_gzip_name(path)) "gzip" else "none"
    data.table::fwrite(fields, draft, quote = FALSE, sep = sep, bom = TRUE, compress = compress)
  })
}

write_sheet <- function(columns, path, exact) {
  check_fits_sheet(c(names(columns), unlist(Filter(is.character, columns), use.names = FALSE)))
  book <- openxlsx::createWorkbook(creator = "")
  openxlsx::addWorksheet(book, "Sheet1")
  openxlsx::writeData(book, 1, new_data_frame(as.list(columns)))
  for (j in which(names(columns) %in% exact & vapply(columns, is.double, TRUE))) {
    x <- columns[[j]]
    known <- which(!is.na(x))
    for (i in known[is.infinite(x[known]) | as.double(format_number(x[known])) != x[known]]) {
      openxlsx::writeData(book, 1, exact_numbers(x[[i]]), startCol = j, startRow = i + 1)
    }
  }
  write_atomically(path, function(draft) openxlsx::saveWorkbook(book, draft))
}

# A sheet drops control characters, and reads _x0041_ as the letter A.
check_fits_sheet <- function(text) {
  altered <- grep("[\\x01-\\x08\\x0b-\\x1f]|_x[0-9A-Fa-f]{4}_", text, perl = TRUE, value = TRUE)
  if (length(altered) > 0) {
    stop_prepline("file", c(
      "An Excel file would change the text {.val {altered[[1]]}}.",
      i = "Write a {.file .csv} file instead."
    ))
  }
}
