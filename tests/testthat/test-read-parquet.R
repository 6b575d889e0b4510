test_that("a Parquet file keeps its types, and every digit of its keys", {
  skip_if_not_installed("duckdb")
  path <- write_parquet(clean, withr::local_tempfile(fileext = ".parquet"))
  expect_identical(read_data(path), clean)
  database <- local_duckdb(environment(), "")
  DBI::dbExecute(database$connection, sprintf(
    "COPY (SELECT range + 9007199254740992 AS key, range AS n FROM range(2)) TO %s",
    database$dialect$text(path)
  ))
  expected <- data.frame(key = c("9007199254740992", "9007199254740993"), n = c(0, 1))
  expect_identical(read_data(path), expected)
  expect_identical(read_as_large(path), local_data(path))
})

test_that("the limit on memory is a size", {
  limit <- function(size) withr::with_options(list(prepline.memory = size), memory_limit())
  expect_identical(c(limit("8GB"), limit("1.5 mb"), limit("2KiB")), c(8e9, 1.5e6, 2048))
  expect_refusal(limit("plenty"), "argument", "prepline.memory")
})
