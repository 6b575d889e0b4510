test_that("stated types and separators have the last word", {
  types <- c(
    a = "text", b = "number", c = "integer", d = "date", e = "time", f = "logical", g = "factor"
  )
  for (n in c(1, 600)) {
    rows <- rep(c("12:007:2.0:2024-03-01:2024-03-01:1:b", "3:8:3:2024-03-02:2024-03-02:0:B"), n)
    data <- read_lines("a:b:c:d:e:f:g", rows, options = list(types = types, sep = ":"))
    days <- c("2024-03-01", "2024-03-02")
    expect_identical(data[1:2, ], data.frame(
      a = c("12", "3"), b = c(7, 8), c = 2:3, d = as.Date(days), e = as.POSIXct(days, "UTC"),
      f = c(TRUE, FALSE), g = factor(c("b", "B"), c("B", "b"))
    ))
  }
})

test_that("a value that does not fit its stated type is named", {
  read <- function(type, ...) read_lines("x", ..., options = list(types = c(x = type)))
  expect_refusal(read("integer", "1", "2.5"), "type", "2.5")
  expect_refusal(read("number", "1", "many"), "spelling", "many")
  expect_refusal(read("date", "2024-01-31", "soon"), "spelling", "soon")
  expect_refusal(read("logical", "true", "maybe"), "spelling", "maybe")
  expect_refusal(read("money", "1"), "argument", "types")
  expect_refusal(read_lines("x", "1", options = list(types = "text")), "argument", "named")
  expect_refusal(read_lines("x", "1", options = list(types = c(y = "text"))), "absent", "y")
  expect_refusal(read_lines("x", "1", options = list(sep = ";;")), "argument", "sep")
})
