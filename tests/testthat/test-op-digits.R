test_that("a wide key keeps every digit, and has no SQL", {
  data <- keyed_sales()
  data$shop[3] <- NA
  digits <- run_column(as_columns(data, "shop"), list(op_digits("shop", "key")), "key")
  expect_identical(digits, as.character(data$shop))
  rec <- fit_recipe(~ x + shop, data, add_group_stats(x, by = shop))
  expect_refusal(as_sql(rec, "t", "duckdb"), "dialect", "digits")
})
