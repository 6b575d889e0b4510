test_that("an as-of join takes the last known value, never a later one", {
  rates <- data.frame(
    currency = c("EUR", "USD"), day = as.Date("2024-03-01") + c(0, 0, 3, 3),
    rate = c(98, 90, 99, NA)
  )
  rows <- data.frame(
    currency = rep(c("EUR", "USD", "GBP"), each = 4), day = as.Date("2024-03-01") + c(-1, 0, 2, 3)
  )
  joined <- function(...) added(rows, add_joined(rates, by = currency, time = day, ...))$rate
  expect_identical(joined(), c(NA, 98, 98, 99, NA, 90, 90, 90, rep(NA, 4)))
  expect_identical(joined(max_age = 2)[5:8], c(NA, 90, 90, NA))
  rec <- fit_recipe(~., rows, add_joined(rates[c(1, 3), -1], time = day))
  changed <- transform(rates[c(1, 3), -1], rate = c(98, 0))
  expect_identical(predict(rec, rows, tables = changed)$rate[1:4], c(NA, 98, 98, 0))
  expect_refusal(add_joined(rates, time = day), "argument", "several rows")
})

test_that("a plain join looks up text and numbers", {
  codes <- data.frame(mcc = c(5411, 6011, NA), group = c("food", "cash", "none"), risk = 1:3)
  rec <- fit_recipe(~., data.frame(code = 5411L), add_joined(codes, by = c(code = "mcc")))
  result <- apply_to(rec, data.frame(code = c(6011, 1, NA)))
  expect_identical(paste(result$group, result$risk), c("cash 2", "NA NA", "NA NA"))
})
