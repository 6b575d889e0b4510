test_that("levels are recoded", {
  expect_identical(
    cleaned(c("Jon", "Ann", NA), recode_levels(map = c(Jon = "John"))), c("John", "Ann", NA)
  )
  expect_identical(
    cleaned(c("a", "b"), recode_levels(map = c(a = "z"), others = "missing")), c("z", NA)
  )
})
