history <- loan_history()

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

test_that("an account whose arrears are unknown is not good", {
  late <- list(
    gap = c(0, 0, NA, 0, 0), end = c(0, 0, 0, NA, 0), outside = c(NA, 0, 0, 0, NA),
    bad = c(0, NA, 0, 95, 0), skipped = c(0, -1, -1, -1, 0)
  )
  history <- data.frame(
    loan = rep(names(late), each = 5), late = unlist(late),
    date = seq(as.Date("2023-03-10"), by = "month", length = 5)
  )
  history <- history[!history$late %in% -1, ]
  flag <- function(...) flag_accounts(history, loan, date, late, window = 3, ...)$bad
  expect_identical(flag(), c(NA, NA, 0L, 1L, NA))
  expect_identical(flag(status = "current"), c(0L, NA, 0L, 1L, NA))
})
