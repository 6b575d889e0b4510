test_that("literals come back exactly", {
  expect_exact_literals("sqlite")
})

test_that("computed columns get their kinds from their values", {
  connection <- connect("sqlite")
  lazy <- dplyr::tbl(connection, dbplyr::sql("SELECT 1 + 1 AS n, 'a' || 'b' AS s"))
  expect_identical(open_lazy(lazy)$kinds, c(n = "number", s = "text"))
})

test_that("a date may be text, days or seconds, and empty text is no number", {
  sqlite <- sql_dialect("sqlite")
  for (date in c("'2024-02-29'", "19782", "1709164800")) {
    expect_identical(sql_value(sprintf(sqlite$seconds, date), "sqlite"), 1709164800)
  }
  expect_true(is.na(sql_value(sql_input("''", "number", sqlite), "sqlite")))
})
