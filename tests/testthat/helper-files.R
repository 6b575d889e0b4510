read_lines <- function(..., options = list(), eol = "\n", to = "UTF-8") {
  path <- withr::local_tempfile(fileext = ".csv")
  writeBin(iconv(paste0(c(...), eol, collapse = ""), "UTF-8", to, toRaw = TRUE)[[1]], path)
  rlang::exec(read_data, path, !!!options)
}

# The table that every well-read file and sheet gives.
clean <- data.frame(
  id = c("007", "12", "3"), amount = c(1250.5, NA, -3), n = c(1L, 2000L, 3L),
  day = as.Date(c("2024-03-15", "2024-01-02", NA)), name = c("caf\u00e9, \"le\"", NA, "b")
)
