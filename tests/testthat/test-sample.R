test_that("sample sizes and events per variable follow the worked examples", {
  sizes <- c(
    sample_minimum(0.07, 0.007), sample_minimum(0.5, 0.007), sample_minimum(0.5, 0.04),
    sample_minimum(0.5, 0.04, population = 1000), sample_minimum(0.5, 0.1, relative = TRUE)
  )
  expect_identical(sizes, ceiling(c(5103.65, 19599.28, 600.23, 375.32, 384.15)))
  train <- events_per_variable(rep(c("stay", "go"), c(1746, 1334)), 9)
  expect_near(train$per_variable, rep(148.2, 3), 0.05)
  expect_identical(train$enough, c(TRUE, TRUE, FALSE))
  expect_near(events_per_variable(0:1, 9, c(746, 598))$per_variable[[1]], 66.4, 0.05)
  expect_identical(events_per_variable(cars$dist, 2)$per_variable[[1]], 25)
})

test_that("every sample's weights estimate totals without bias", {
  data <- data.frame(x = (1:60)^2, g = rep(letters[1:6], c(2, 4, 6, 8, 10, 30)))
  for (method in c("simple", "stratified", "systematic", "cluster")) {
    by <- if (method %in% c("stratified", "cluster")) "g"
    totals <- sapply(1:300, function(seed) {
      with(sample_rows(data, 0.3, method, by, seed = seed), sum(x * weight))
    })
    expect_lt(abs(mean(totals) - sum(data$x)), 3.5 * sd(totals) / sqrt(300))
  }
  expect_identical(
    c(table(sample_rows(data, 30, by = g)$g)), c(a = 1L, b = 2L, c = 3L, d = 4L, e = 5L, f = 15L)
  )
  expect_identical(unique(diff(sqrt(sample_rows(data, 12, "systematic")$x))), 5)
  expect_identical(sample_rows(data, c(f = 3), by = g)$weight, rep(c(1, 10), c(30, 3)))
  expect_refusal(sample_rows(data, c(z = 3), by = g), "argument", "named among")
  expect_refusal(sample_rows(data, 61), "argument", "size")
  expect_refusal(sample_rows(data, 5, weight = "x"), "argument", "weight")
})

months <- seq(as.Date("2024-01-31") + 1, by = "month", length = 9) - 1
account <- function(loan, first, late) {
  data.frame(loan, date = months[first + seq_along(late) - 1], late)
}
history <- rbind(
  account("clean", 1, c(0, 0, 29, 0, 120)), account("cured", 1, c(0, 60, 90, 0)),
  account("late", 2, c(0, 30, NA, 89)), account("repaid", 2, 0), account("young", 4, c(0, 90))
)

test_that("accounts are good, bad, indeterminate or immature", {
  flag <- function(...) flag_accounts(history[16:1, ], loan, date, late, window = 3, ...)[5:1, ]
  expect_identical(paste(flag()$status), c("good", "bad", "indeterminate", "good", "immature"))
  expect_identical(flag()$bad, c(0L, 1L, NA, 0L, NA))
  expect_identical(flag(status = "current")$days_past_due, c(0, 0, 89, 0, 90))
  expect_identical(flag(as_of = "2024-07-31")$bad[[5]], 1L)
  expect_identical(flag(as_of = "2024-07-30")$bad[[5]], NA_integer_)
  expect_refusal(flag(as_of = "31-07-2024"), "argument", "dates")
  expect_refusal(flag_accounts(history, loan, late, late), "argument", "dates")
  expect_refusal(flag_accounts(history, loan, date, dpd), "absent", "dpd")
})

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
