read_lines <- function(..., options = list(), eol = "\n", to = "UTF-8") {
  path <- withr::local_tempfile(fileext = ".csv")
  writeBin(iconv(paste0(c(...), eol, collapse = ""), "UTF-8", to, toRaw = TRUE)[[1]], path)
  rlang::exec(read_data, path, !!!options)
}

clean <- data.frame(
  id = c("007", "12", "3"), amount = c(1250.5, NA, -3), n = c(1L, 2000L, 3L),
  day = as.Date(c("2024-03-15", "2024-01-02", NA)), name = c("caf\u00e9, \"le\"", NA, "b")
)

test_that("a file as people save it gives the clean table", {
  plain <- c(
    "id,amount,n,day,name", "007,1250.5,1,2024-03-15,\"caf\u00e9, \"\"le\"\"\"",
    "12,,2000,2024-01-02,",
    "3,-3,3,,b"
  )
  european <- c(
    "\ufeffLoans;;;;", "", "Printed;15.03.2024;;;", " id ; amount ;n;day;name;",
    "007; 1\u00a0250,5 ;1;15.03.2024;\"caf\u00e9, \"\"le\"\"\";", ";;;;;",
    "12;n/a;2.000;02.01.24;;", "   ",
    "3;-3;3;-; b;"
  )
  tabbed <- c(
    "id\tamount\tn\tday\tname", "007\t1,250.5\t1\tMarch 15, 2024\t\"caf\u00e9, \"\"le\"\"\"",
    "12\t#DIV/0!\t2,000\t2-Jan-24\tNA", "3\t-3\t3\t\tb"
  )
  expect_identical(expect_silent(read_lines(plain)), clean)
  expect_identical(read_lines(plain, eol = "\r"), clean)
  expect_identical(read_lines(tabbed, eol = "\r\n"), clean)
  expect_identical(read_lines(plain, to = "UTF-16", options = list(encoding = "UTF-16")), clean)
  expect_match(capture_messages(result <- read_lines(european)), "Loans|empty row")
  expect_identical(result, clean)
})

test_that("what is ambiguous stays text, with its cause, until an option settles it", {
  lines <- c("a;b", "1,234;01/10/2009", "5,678;02/11/2009")
  expect_message(result <- read_lines(lines), "thousands.*day or the month")
  expect_identical(result$a, c("1,234", "5,678"))
  settled <- read_lines(lines, options = list(decimal = ",", dates = "mdy"))
  expect_identical(
    settled, data.frame(a = c(1.234, 5.678), b = as.Date(c("2009-01-10", "2009-02-11")))
  )
  expect_message(read_lines("a,b", paste0(1:9, ",x"), "about 5,x"), "about 5")
  expect_identical(read_lines("x", "1,5", "2,25")$x, c(1.5, 2.25))
  expect_identical(read_lines("x", "1", "2", "-Inf")$x, c(1, 2, -Inf))
})

test_that("codes, long identifiers and quoted text lose nothing, however late they come", {
  result <- read_lines("a,b,c", rep("1,2,3", 1500), "012,12345678901234567890123,\"two\nlines\"")
  expect_identical(
    unlist(result[1501, ], use.names = FALSE), c("012", "12345678901234567890123", "two\nlines")
  )
  expect_identical(read_lines("a,b", "\"NA\",1", "NA,2", "FR,3")$a, c("NA", NA, "FR"))
})

test_that("times are read in their usual spellings", {
  times <- c(
    "2024-03-15T21:30:00Z", "2024/03/15 9:30 PM", "15MAR24:21:30:00", "2024-03-16 00:30+03:00"
  )
  expect_identical(unique(read_lines("t", times)$t), as.POSIXct("2024-03-15 21:30", "UTC"))
  expect_identical(read_lines("v", "1.2.10", "1.3.11")$v, c("1.2.10", "1.3.11"))
})

test_that("rows are never lost in silence, and bad bytes name the argument", {
  expect_refusal(read_lines("a,b", rep("1,2", 5), "3,4,5"), "file", "Row 6")
  expect_refusal(read_lines("a,b", rep("1,2", 5000), "3,4,5,6,7", rep("1,2", 5000)), "file")
  expect_message(read_lines("a,b,c", "1,2,3", "4,5"), "fewer cells")
  expect_message(read_lines("a,b,c", rep("1,2,3", 5000), "4,\"5,6\""), "1 row had fewer.*5,6")
  expect_silent(read_lines("a,b,c", rep("1,2,", 5000), "", "4,\"two\nlines\","))
  expect_message(expect_named(read_lines(",", "1,2", options = list(skip = 0)), c("V1", "V2")))
  expect_message(expect_named(read_lines(",a,a", "r,1,2"), c("V1", "a", "a_1")), "a_1")
  expect_refusal(read_lines("a", "\u0432", to = "windows-1251"), "encoding", "encoding")
  expect_refusal(read_lines(""), "empty")
  expect_identical(dim(read_lines("a,b")), c(0L, 2L))
})

test_that("an Excel sheet gives the clean table", {
  skip_if_not_installed("readxl")
  skip_if_not_installed("openxlsx")
  path <- withr::local_tempfile(fileext = ".xlsx")
  book <- openxlsx::createWorkbook()
  openxlsx::addWorksheet(book, "loans")
  openxlsx::writeData(book, 1, "Loans", startRow = 2)
  openxlsx::writeData(book, 1, clean, startRow = 4, startCol = 2)
  openxlsx::writeData(book, 1, "n/a", startRow = 6, startCol = 3)
  openxlsx::saveWorkbook(book, path)
  expect_message(expect_identical(read_data(path), clean), "Loans")
  expect_refusal(read_data(path, sheet = "other"), "file")
})

test_that("every real file reads as a plain reader with the right options does", {
  files <- list.files(shared_path("data"), "csv$", full.names = TRUE)
  for (file in files) {
    is_cyrillic <- grepl("DiffDates|Visualizations|Flats", file)
    ours <- expect_silent(read_data(file, if (is_cyrillic) "windows-1251" else "UTF-8"))
    theirs <- utils::read.csv(
      file,
      sep = if (grepl(";", readLines(file, 1), useBytes = TRUE)) ";" else ",",
      na.strings = c("", "NA"),
      dec = if (grepl("bankloan|Verizon", file)) "," else ".", check.names = FALSE,
      strip.white = TRUE,
      fileEncoding = if (is_cyrillic) "windows-1251" else "UTF-8-BOM"
    )
    is_time <- column_kinds(ours) == "time"
    expect_equal(ours[!is_time], theirs[!is_time], info = basename(file))
    expect_false(anyNA(ours[is_time]))
  }
  dates <- read_data(shared_path("data", "DiffDates.csv"), "windows-1251")
  expected <- as.Date(c("2009-10-01", "2008-12-09", "2012-11-01", "2016-12-15", "2014-03-11"))
  for (column in dates[-7]) expect_identical(as.Date(column), expected)
  expect_identical(format(dates[[7]][[1]], "%F"), "2017-04-18")
})

test_that("look-alike separators, headers, quotes and years do not mislead", {
  expect_named(
    read_lines("id,path,amount", paste0(1:30, ",Books|Art,", 1:30)), c("id", "path", "amount")
  )
  expect_identical(nrow(suppressMessages(read_lines("name,,city", rep("Ann,x,Paris", 50)))), 50L)
  expect_identical(read_lines("a,b", "1,{\"k\":\"\"}")$b, "{\"k\":\"\"}")
  expect_message(read_lines("day", "24-03-15", "23-01-28"), "year")
  expect_identical(
    read_lines("day", "24-03-15", options = list(dates = "ymd"))$day, as.Date("2024-03-15")
  )
})

test_that("a last row of totals goes only if it adds up", {
  rows <- c("id;amount", "1;12,5", "2;1 250,25")
  totals <- c("Total;1 262,75", "GRAND TOTAL:;1262,8", "\u0418\u0442\u043e\u0433\u043e;1262,75")
  for (total in totals) {
    expect_message(data <- read_lines(rows, total), "sums the others")
    expect_identical(data, read_lines(rows))
  }
  expect_message(data <- read_lines("firm,sales", "BP,1", "Eni,2", "Total,7"), "so it stays")
  expect_identical(data$firm, c("BP", "Eni", "Total"))
  expect_identical(expect_silent(read_lines("firm,sales", "A,1", "B,2", "C,3"))$sales, 1:3)
})
