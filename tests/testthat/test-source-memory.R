test_that("levels are sorted by their bytes, whatever their lengths and shared beginnings", {
  withr::local_seed(1)
  stems <- c("", "a", "customer", "customer-number-", "\u043a\u043b\u0438\u0435\u043d\u0442", "~")
  ends <- replicate(3000, paste(sample(c(0:1, "\u00e9"), sample(0:12, 1), TRUE), collapse = ""))
  x <- paste0(sample(stems, 3000, TRUE), ends)
  summary <- source_levels(memory_source(data.frame(x), NULL), "x")[[1]]
  expect_identical(summary$levels, sort(unique(x), method = "radix"))
})
