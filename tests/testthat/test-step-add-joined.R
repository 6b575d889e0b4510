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

test_that("an ordered factor stays ordered, and a length of time is in days", {
  levels <- c("low", "mid", "high", "top")
  table <- data.frame(id = 1:3, at = 1, grade = ordered(c("high", "low", "mid"), levels))
  table$wait <- as.difftime(c(12, 24, 36), units = "hours")
  rows <- data.frame(id = 4:1, at = 2)
  steps <- list(
    add_joined(table, grade, wait, by = id), add_joined(table, by = id, time = at),
    add_aggregates(table, grade = last(grade), wait = sum(wait), by = id, time = at, cutoff = at)
  )
  for (step in steps) {
    result <- apply_to(round_trip(fit_recipe(~., rows, step)), rows)
    expect_identical(result$grade, ordered(c(NA, "mid", "low", "high"), levels))
    expect_identical(result$wait[-1], c(1.5, 1, 0.5))
  }
})

test_that("recipes' selectors choose among the table's columns", {
  skip_if_not_installed("recipes", "1.0.4")
  rows <- data.frame(key = 1:2)
  table <- data.frame(key = 2:1, size = 3:4, rate = 5:6, town = c("Omsk", "Tula"))
  rec <- fit_recipe(~key, rows, add_joined(table, rate, recipes::all_nominal(), by = key))
  expect_named(predict(rec, rows), c("key", "rate", "town"))
  expect_refusal(add_joined(table, recipes::all_outcomes(), by = key), "selection", "role")
})
