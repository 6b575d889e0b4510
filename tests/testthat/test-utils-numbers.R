test_that("numbers are read under either decimal mark", {
  expect_identical(parse_numbers(c("1,234.5", " -2e3 ", "1'000"), "."), c(1234.5, -2000, 1000))
  expect_identical(parse_numbers(c("1.234,5", "1 250"), ","), c(1234.5, 1250))
  expect_identical(is.nan(parse_numbers(c("#N/A", "12,34", "0x1F"), ".")), c(FALSE, TRUE, TRUE))
  expect_true(identical(parse_numbers(c("1,5", "2.25", "1,234"), "either"), c(1.5, 2.25, NaN)))
})

test_that("signs and units are read as an accountant writes them", {
  owed <- c("($1,234.50)", "$ (1,234.50)", "-$1234.5", "$-1234.5", "1,234.5-", "\u22121234.5 $")
  expect_identical(parse_numbers(owed, ".", "$"), rep(-1234.5, 6))
  expect_true(all(is.nan(parse_numbers(c("(5", "5)", "(-5)", "-5-", "5\u20ac", "$"), ".", "$"))))
  expect_true(identical(parse_numbers(c("12 %", "0.12", "-"), ".", "%"), c(12, NaN, NA)))
  expect_identical(parse_numbers(iconv("\u00a35", "UTF-8", "latin1"), ".", "\u00a3"), 5)
})

test_that("every number is the nearest double", {
  withr::local_seed(1)
  x <- stats::rnorm(20000) * 10^sample(c(-25:25, -300, 300), 20000, TRUE)
  text <- c(
    sprintf("%.*g", sample(1:22, 20000, TRUE), x), "9007199254740993.0", "9007199254740995.0",
    "4503599627370496.5", "4503599627370496.501", "9007199254740993.00000000000000000001"
  )
  expected <- unlist(jsonlite::parse_json(paste0("[", toString(text), "]")))
  expect_identical(parse_numbers(text, "."), expected)
  expect_identical(parse_numbers(chartr(".", ",", text), ","), expected)
  expect_identical(parse_numbers(c("1e99999999999", "1e-99999999999"), "."), c(Inf, 0))
})

test_that("numbers are written with the fewest digits that read back", {
  expect_identical(exact_numbers(c(0.1, 0.1 + 0.2)), c("0.1", "0.30000000000000004"))
})

test_that("intervals are numbered as findInterval() does, closed on either side", {
  withr::local_seed(1)
  x <- c(sample(-8:8 / 2, 5000, TRUE), -Inf, Inf, NA, NaN)
  for (cuts in list(double(), 0, c(-1, -1, 2.5), c(-Inf, -3:3, Inf))) {
    expect_identical(interval_numbers(x, cuts, "left"), findInterval(x, cuts) + 1L)
    expect_identical(interval_numbers(x, cuts), findInterval(x, cuts, left.open = TRUE) + 1L)
  }
  expect_error(interval_numbers(1, 2:1), "ascend")
})
