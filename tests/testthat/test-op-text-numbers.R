test_that("SQL reads the same text as numbers as C++ does", {
  skip_if_not_installed("duckdb")
  withr::local_seed(1)
  pick <- function(...) sample(c("", "", "", ...), 3000, TRUE)
  before <- function() pick("-", "+", "(", "$", "%", " ", "\u2212")
  after <- function() pick("-", ")", "$", "%", "\u00a0")
  body <- pick("5", "1,234", "1.234", "1 234,5", "1,234.50", ".5", "2e-3", "inf", "1,23,4")
  x <- paste0(before(), before(), body, after(), after())
  connection <- DBI::dbConnect(duckdb::duckdb())
  withr::defer(DBI::dbDisconnect(connection, shutdown = TRUE))
  DBI::dbWriteTable(connection, "t", data.frame(x = x))
  for (mark in c(".", ",", "either")) {
    for (unit in c("", "$", "%")) {
      sql <- number_sql(list(mark = mark, unit = unit), "x", dialects$duckdb)
      expected <- parse_numbers(x, mark, unit)
      result <- DBI::dbGetQuery(connection, paste("SELECT", sql, "AS x FROM t"))$x
      expect_identical(result, replace(expected, is.na(expected), NA))
    }
  }
})

test_that("operations of format 1 read only what they always did", {
  number <- op_text("x", "number", mark = ".", kind = "number")
  expect_true(identical(apply_text_op(number, c("1,234.1", "(5)", "5-")), c(1234.1, NaN, NaN)))
  date <- op_text("x", "date", order = "ymd", has_time = FALSE, kind = "time")
  read <- apply_text_op(date, c("02/01/1970", "1970-01-02 00:00+12:00", "1 Sept 2020"))
  expect_true(identical(read, c(1, 0.5, NaN)))
})
