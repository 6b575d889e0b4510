test_that("correlations equal pairwise cor()", {
  data <- mixed_table(5001)[c("amount", "age", "score", "twin", "total")]
  data$age <- data$age + 1e9
  data$twin[1:900] <- NA
  expect_equal(
    source_correlations(memory_source(data, NULL), names(data)),
    unname(cor(data, use = "pairwise.complete.obs"))
  )
})
