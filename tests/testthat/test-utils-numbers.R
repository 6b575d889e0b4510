test_that("numbers are read under either decimal mark", {
  expect_identical(parse_numbers(c("1,234.5", " -2e3 ", "1'000"), "."), c(1234.5, -2000, 1000))
  expect_identical(parse_numbers(c("1.234,5", "1 250"), ","), c(1234.5, 1250))
  expect_identical(is.nan(parse_numbers(c("#N/A", "12,34", "0x1F"), ".")), c(FALSE, TRUE, TRUE))
})

test_that("the mark is left open unless the text decides it, and codes are told from numbers", {
  expect_identical(judge_numbers("1,234")$mark, NA)
  expect_identical(judge_numbers(c("1,234", "1,5"))$mark, ",")
  expect_true(judge_numbers("00123")$is_code)
  expect_identical(exact_numbers(c(0.1, 0.1 + 0.2)), c("0.1", "0.30000000000000004"))
})
