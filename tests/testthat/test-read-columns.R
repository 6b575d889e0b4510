typed <- function(columns, ...) parse_columns(columns, NULL, NULL, NULL, list(...))

test_that("spellings are plain data that read the same columns again", {
  columns <- list(
    a = c("(\u20ac1,5)", "2 \u20ac"), b = c("25/03/21 10:00+02:00", NA), c = c(" True", "FALSE"),
    d = c("\u00a0x ", " "), e = c("", NA), f = 1:2
  )
  expect_message(first <- typed(columns), "unit")
  expect_identical(first$columns[-2], list(
    a = c(-1.5, 2), c = c(TRUE, FALSE), d = c("x", NA), e = c(NA, NA), f = 1:2
  ))
  expect_identical(first$spellings$a, list(type = "number", mark = ",", unit = "\u20ac"))
  expect_named(first$spellings, c("a", "b", "c", "d"))
  stored <- jsonlite::parse_json(jsonlite::toJSON(first$spellings, auto_unbox = TRUE))
  expect_identical(expect_silent(rlang::exec(typed, columns, !!!stored)), first)
})

test_that("a given type is obeyed, and what it leaves out is judged", {
  as_type <- function(x, type, ...) typed(list(x = x), x = list(type = type, ...))$columns$x
  expect_identical(as_type(c("12", "34"), "text"), c("12", "34"))
  expect_identical(as_type(c(1e5, NA), "text"), c("100000", NA))
  expect_identical(as_type(c("007", "1,5"), "number"), c(7, 1.5))
  expect_identical(as_type("1.234", "number", mark = ","), 1234L)
  expect_identical(as_type(c("tRue", "F", "1", "n/a"), "logical"), c(TRUE, FALSE, TRUE, NA))
  expect_identical(as_type(0:1, "logical"), c(FALSE, TRUE))
  expect_identical(as_type(NA, "number"), NA_integer_)
  expect_identical(as_type(NA_character_, "date"), as.Date(NA))
  expect_refusal(as_type(c("1", "{two}"), "number"), "spelling", "two.* row 2")
  expect_refusal(as_type("5%", "number", unit = ""), "spelling", "5%")
  expect_refusal(as_type("1.5", "number", mark = ","), "spelling", "decimal")
  expect_refusal(as_type(c("0", "0", "2"), "logical"), "spelling", "row 3")
  expect_refusal(as_type("25/03/2024", "date", order = "mdy"), "spelling", "mdy")
  expect_refusal(as_type("02/03/2024", "date"), "spelling", "dates")
})
