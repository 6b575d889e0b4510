data <- portfolio()
rec <- editable_recipe(data)

test_that("a broken limit is flagged and recorded", {
  expect_warning(
    edited <- edit_bins(rec, data, age, cuts = c(20:29, 50)), "max_bins, min_share, shape",
    class = "prepline_warning_constraint"
  )
  expect_match(tidy(edited, 1, detail = "edits")$broken, "min_share")
})
