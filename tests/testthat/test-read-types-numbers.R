judged <- function(x, mark = NULL) judge_text(x, NULL, 1, mark)

test_that("the mark is left open unless the text decides it, and codes are told from numbers", {
  expect_match(judged("1,234")$problem, "decimals or thousands")
  expect_identical(judged(c("1,234", "1,5"))$mark, ",")
  for (code in c("00123", "+442079460000", "(212)", "inf")) {
    expect_identical(judged(code), list(type = "text"))
  }
})

test_that("no value is read a thousand times off", {
  expect_identical(judged(c("1,5", "2.25", "1.234,5"))$mark, "either")
  expect_match(judged(c("1,5", "2.25", "3.125"))$problem, "3.125")
  expect_match(judged(c("\u20ac1.234", "\u20ac950"))$problem, "decimals or thousands")
  expect_identical(judged(c("$1,234", "$950"))$mark, ".")
  expect_match(judged(c("1.234", "2.5"), ",")$problem, "\"2.5\" does not fit")
})

test_that("different units are not merged", {
  expect_match(judged(c("$5", "\u00a36"))$problem, "different units")
  expect_match(judged(c("5%", "0.06"))$problem, "different units")
  expect_identical(judged(c("$5", "0"))$unit, "$")
})
