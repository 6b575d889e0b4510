test_that("times are read on the clock of their training zone", {
  data <- data.frame(at = as.POSIXct("2024-03-30 22:30", "Europe/Paris") + 3600 * c(0, 1, 3, 4, 7))
  rec <- fit_recipe(~., data, add_calendar(features = c("hour", "minute", "part_of_day")))
  result <- predict(rec, data)
  expect_identical(result$at_hour, c(22, 23, 1, 3, 6))
  expect_identical(paste(result$at_part_of_day), c("evening", rep("night", 3), "morning"))
  attr(data$at, "tzone") <- "Asia/Tokyo"
  expect_identical(predict(rec, data), result)
  expect_refusal(as_sql(rec, "t", "duckdb"), "dialect", "UTC")
})
