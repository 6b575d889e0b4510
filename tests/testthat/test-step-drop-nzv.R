test_that("a column constant apart from missing values is constant", {
  data <- data.frame(a = c(7, 7, NA, 7), b = c("k", "k", NA, "k"), c = NA, d = 1:4)
  expect_identical(
    step_table(data, drop_nzv(), ~.)$reason, c("constant", "constant", "all missing", NA)
  )
})
