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

test_that("stray quotes lose no row, wherever they are", {
  for (n in c(30, 1500)) {
    rows <- sprintf("%d,bolt,%d", seq_len(n), seq_len(n))
    read <- function(at, ...) read_lines("id,item,n", replace(rows, at, c(...)))
    for (at in c(1, n - 10, n)) {
      for (item in c("\"3 inch", "5\" pipe", "\"Best\" nut")) {
        data <- suppressMessages(read(at, sprintf("%d,%s,%d", at, item, at)))
        expect_identical(data$item, replace(rep("bolt", n), at, item))
        expect_identical(data$n, seq_len(n))
      }
    }
    expect_refusal(read(n - 2:1, "1,\"a,b\",2", "1,\"c,2"), "file", "1,..c,2")
    expect_message(read(n - c(5, 2), "1,\"a,2", "1,b\",2"), "over 4 lines")
  }
})

test_that("odd lines of a long file are kept or named", {
  rows <- sprintf("%d,%d,x", 1:1500, 1:1500)
  read <- function(...) read_lines("a,b,c", ...)
  expected <- read(rows)
  expect_identical(read(append(rows, c(" ", ""), 1200), "", "\u001a"), expected)
  expect_identical(read(paste0(rows, c("\r", "\r\n", "\n"), collapse = "")), expected)
  expect_message(expect_identical(read(rows, "", "(1500 rows affected)"), expected), "affected")
  expect_message(expect_identical(read(append(rows, "# late", 1200)), expected), "late")
  expect_message(expect_identical(read("0", rows)$a, 0:1500), "fewer")
  expect_refusal(read(rows, "1,2,x,y"), "file", "Row 1,501")
})
