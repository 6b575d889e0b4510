test_that("literals come back exactly", {
  expect_exact_literals("spark")
})

test_that("Spark's types have kinds", {
  types <- c("int", "interval day", "decimal(9,2)", "varchar(3)", "date", "boolean", "array<int>")
  kinds <- c("number", "other", "number", "text", "time", "logical", "other")
  expect_identical(spark_kinds(types), kinds)
})
