test_that("a check names the argument, what it must be and what it was", {
  size <- 2.5
  expect_refusal(check_number(size, 1, 9, whole = TRUE), "argument", "`size`.*whole.*1 to 9.*2.5")
  for (x in list(NA_real_, Inf, "1", 1:2, NULL)) expect_refusal(check_number(x), "argument")
  expect_no_error(check_number(Inf, min = 0, infinite = TRUE))
  expect_refusal(check_choices(c("a", "a"), "a"), "argument", "distinct")
  expect_identical(expect_refusal(check_has_columns("a", 1:2, "x"), "absent")$column, c("1", "2"))
})
