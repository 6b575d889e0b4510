test_that("random tables in random dialects come back by both routes", {
  withr::local_options(prepline.quiet = TRUE)
  has_duckdb <- rlang::is_installed("duckdb")
  for (seed in seq_len(as.integer(Sys.getenv("PREPLINE_DIALECTS", "12")))) {
    withr::local_seed(seed)
    table <- random_table(sample(c(3, 40, 1200), 1))
    lines <- random_dialect(table)
    lines[[1]] <- paste0(sample(c("", "\ufeff"), 1), lines[[1]])
    path <- local_lines(lines, eol = sample(c("\n", "\r\n"), 1))
    expect_identical(read_data(path), table, info = seed)
    if (has_duckdb) expect_identical(read_as_large(path), local_data(path), info = seed)
  }
})

test_that("a large file loses no row in silence", {
  skip_if_not_installed("duckdb")
  read <- function(...) read_as_large(local_lines("id,item,n", ...))
  rows <- sprintf("%d,bolt,%d", 1:1500, 1:1500)
  expect_refusal(read(replace(rows, 1200, "1,\"3 inch,2")), "file", "unclosed quote")
  expect_refusal(read(replace(rows, 1200, "1,a,2,3")), "file", "Row 1,200")
  expect_refusal(read(replace(rows, 1200, "1,a,2,3,4,5")), "file")
  expect_message(data <- read(replace(rows, 1200, "1,nut")), "1 row had fewer.*1,nut")
  expect_identical(data$n, replace(1:1500, 1200, NA))
  expect_message(read(replace(rows, c(1200, 1203), c("1,\"a,2", "1,b\",2"))), "over 4 lines")
  expect_refusal(read_as_large(local_lines("a,A", "1,2")), "names")
})

test_that("given spellings are obeyed by both routes", {
  skip_if_not_installed("duckdb")
  spellings <- list(
    branch = list(type = "text"), sum = list(type = "number", mark = ","),
    day = list(type = "date", order = "mdy", has_time = FALSE), absent = list(type = "text")
  )
  path <- local_lines("branch;sum;day", "12;1.250;03/04/2024", "34;2.500;05/06/2024")
  expected <- data.frame(
    branch = c("12", "34"), sum = c(1250, 2500), day = as.Date(c("2024-03-04", "2024-05-06"))
  )
  small <- local_data(path, spellings = spellings)
  expect_equal(small, expected, ignore_attr = "spellings")
  expect_identical(read_as_large(path, spellings = spellings), small)

  path <- write_parquet(data.frame(branch = c(12L, NA, 34L), sum = c("1.250", "2,5", NA)))
  withr::defer(unlink(path))
  expected <- data.frame(branch = c("12", NA, "34"), sum = c(1250, 2.5, NA))
  small <- local_data(path, spellings = spellings)
  expect_equal(small, expected, ignore_attr = "spellings")
  expect_identical(read_as_large(path, spellings = spellings), small)
})
