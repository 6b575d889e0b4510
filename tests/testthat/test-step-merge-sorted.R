test_that("level binning matches the worked example", {
  groups <- step_table(data.frame(x = LETTERS[1:7]), merge_sorted(max_levels = 4), ~x)$group
  expect_identical(unique(groups), c("A, B", "C, D", "E, F", "G"))
})
