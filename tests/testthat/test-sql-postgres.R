test_that("literals come back exactly", {
  expect_exact_literals("postgres")
})

test_that("text compares byte by byte, whatever the column's collation", {
  text <- sql_input("'a' COLLATE \"und-x-icu\"", "text", sql_dialect("postgres"))
  expect_true(sql_value(paste(text, "> 'B'"), "postgres"))
})
