local_lines <- function(..., eol = "\n", to = "UTF-8", ending = ".csv", frame = parent.frame()) {
  path <- withr::local_tempfile(fileext = ending, .local_envir = frame)
  writeBin(iconv(paste0(c(...), eol, collapse = ""), "UTF-8", to, toRaw = TRUE)[[1]], path)
  path
}

read_lines <- function(..., options = list(), eol = "\n", to = "UTF-8") {
  rlang::exec(read_data, local_lines(..., eol = eol, to = to), !!!options)
}

# The table that a fit sees when the file is too large to load, with its spellings.
read_as_large <- function(path, ...) {
  withr::local_options(prepline.memory = "1B")
  database <- local_data(path, ...)
  fields <- toString(database$dialect$name(names(database$kinds)))
  sql <- sprintf("SELECT %s FROM %s AS t ORDER BY %s", fields, database$from, database$row_number)
  structure(fetch(database, sql), spellings = attr(database, "spellings"))
}

# The table that every well-read file and sheet gives.
clean <- data.frame(
  id = c("007", "12", "3"), amount = c(1250.5, NA, -3), n = c(1L, 2000L, 3L),
  day = as.Date(c("2024-03-15", "2024-01-02", NA)), name = c("caf\u00e9, \"le\"", NA, "b")
)

# A table with gaps, whose first row shows the decimal mark and the order of dates.
random_table <- function(n) {
  words <- c(
    "plain", "two words", "a,b", "c;d", "e|f", "'s-Bosch", "5\" pipe", "\"said\"", "caf\u00e9",
    "#1", if (stats::runif(1) < 0.3) "two\nlines"
  )
  columns <- list(
    count = c(7L, sample(-20000:20000, n - 1)),
    amount = c(1234.5, sample(-8e6:8e6, n - 1) / 4),
    code = sprintf("%05d", c(7, sample(99999, n - 1))),
    key = paste0("9007199254740", sample(1000:9999, n, TRUE)),
    day = as.Date("2021-03-25") + c(0, sample(900, n - 1, TRUE)),
    at = as.POSIXct("2022-11-30 08:15:01", "UTC") + c(0, sample(1e7, n - 1)),
    flag = sample(c(TRUE, FALSE), n, TRUE),
    word = sample(words, n, TRUE)
  )
  columns <- lapply(sample(columns, sample(2:8, 1)), function(x) replace(x, 1 + sample(n - 1, n %/% 8), NA))
  list2DF(c(list(name = paste0("case", seq_len(n))), columns))
}

# The lines of a file that holds the `table`, in a random dialect.
random_dialect <- function(table) {
  pick <- function(...) sample(list(...), 1)[[1]]
  sep <- pick(",", ";", "\t", "|")
  mark <- pick(".", ",")
  group <- pick("", "", " ", if (mark == ".") "," else ".")
  number <- function(x, digits) {
    formatC(x, format = "f", digits = digits, big.mark = group, decimal.mark = mark)
  }
  is_all_quoted <- pick(TRUE, FALSE, FALSE)
  pad <- pick("", "", " ")
  enquote <- function(x) {
    needs <- is_all_quoted | grepl(paste0("[\"\n", sep, "]"), x)
    ifelse(needs, paste0("\"", gsub("\"", "\"\"", x), "\""), paste0(pad, x, pad))
  }
  cells <- Map(names(table), table, f = function(name, x) {
    text <- switch(name,
      count = formatC(x, format = "d", big.mark = if ("amount" %in% names(table)) group else "", decimal.mark = mark),
      amount = number(x, 2),
      day = format(x, pick("%F", "%d.%m.%Y", "%m/%d/%Y", "%d/%m/%Y")),
      at = format(x, pick("%F %T", "%FT%TZ", "%d.%m.%Y %T")),
      flag = pick(toupper, tolower)(x),
      x
    )
    gap <- if (is.character(x) || is.logical(x)) pick("", "NA") else pick("", "NA", "NULL", "#N/A")
    replace(enquote(text), is.na(x), gap)
  })
  rows <- do.call(paste, c(unname(cells), sep = sep))
  total <- if ("amount" %in% names(table)) {
    sums <- ifelse(names(table) == "amount", enquote(number(sum(table$amount, na.rm = TRUE), 2)), "")
    paste(c("Total", sums[-1]), collapse = sep)
  }
  c(
    pick(NULL, NULL, " ", c("Loans in March", ""), c("# from the \"ledger, March", "#")),
    paste(enquote(names(table)), collapse = sep),
    append(rows, pick(NULL, NULL, "", "  ", strrep(sep, ncol(table) - 1)), sample(length(rows), 1)),
    pick(NULL, total), pick(NULL, NULL, c("", "Printed by the branch"))
  )
}
