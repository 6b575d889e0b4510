test_that("edits are listed in order, and each column is printed once", {
  data <- portfolio(2000)
  rec <- fit_recipe(y ~ age + income, data, bin_woe())
  expect_identical(edit_log(rec), no_edits())
  rec <- edit_bins(rec, data, age, cuts = 40, reason = "first")
  rec <- edit_bins(rec, data, age, cuts = 45, reason = "second")
  expect_identical(edit_log(rec)$reason, c("first", "second"))
  expect_identical(format_edits(rec), "Edited by hand: age")
})
