history <- loan_history()

test_that("a vintage table counts the accounts that were ever bad by each age", {
  vintage <- vintage_table(history, loan, date, late)
  expect_identical(vintage$rate, c(0, 0, 0.5, 0.5, 1, 0, 0, 0, 0, 0, 1))
  expect_identical(unique(vintage$cohort), as.Date(c("2024-01-01", "2024-02-01", "2024-04-01")))
  expect_equal(curve_maturation(vintage)$rate, c(0, 1 / 3, 0.25, 0.25, 1))
  expect_identical(curve_maturation(vintage, "diagonal")$rate, c(0, 1, 0, 0, 1))
  expect_identical(curve_maturation(vintage, "cohort")$rate, vintage$rate[1:5])
  expect_identical(vintage_table(history, loan, date, late, by = "quarter")$bad, c(0L, 1L, 0L))
  since_march <- transform(
    history, opened = ave(date, loan, FUN = min)
  )[history$date > "2024-03-01", ]
  expect_warning(later <- vintage_table(since_march, loan, date, late, opened), "left out")
  expect_identical(min(later$cohort), as.Date("2024-02-01"))
  expect_draws(plot(subset(vintage, age < 3)))
  expect_draws(plot(curve_maturation(vintage)))
})
