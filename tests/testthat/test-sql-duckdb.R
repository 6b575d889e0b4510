test_that("literals come back exactly", {
  expect_exact_literals("duckdb")
})

test_that("NaN is read as missing", {
  number <- sql_input("CAST('NaN' AS DOUBLE)", "number", sql_dialect("duckdb"))
  expect_true(sql_value(paste(number, "IS NULL"), "duckdb"))
})
