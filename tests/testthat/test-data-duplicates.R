test_that("duplicates go as in base R, and can be listed", {
  data <- mixed_table()[c("job", "region", "owner", "stuck")]
  expect_message(expect_identical(remove_duplicates(data), unique(data)), "Removed")
  expect_identical(
    suppressMessages(remove_duplicates(data, by = job)), data[!duplicated(data$job), ]
  )
  expect_identical(rownames(remove_duplicates(iris, list = TRUE)), c("102", "143"))
})
