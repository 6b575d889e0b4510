test_that("the step follows the calendar and the clock", {
  lagged <- function(time, ...) {
    added(data.frame(time, x = seq_along(time)), add_lags(x, time = time, ...))[[1]]
  }
  firsts <- seq(as.Date("2023-11-01"), by = "month", length = 7)
  days <- seq(as.POSIXct("2024-10-24", "Europe/Paris"), by = "DSTday", length = 7)
  hours <- as.POSIXct("2024-10-27", "Europe/Paris") + 3600 * 0:6
  quarters <- seq(firsts[[1]], by = "quarter", length = 7)
  for (time in list(
    firsts, firsts - 1, firsts + 0:6 %% 3, quarters, firsts[[1]] + 7 * 0:6, days, hours,
    hours[[1]] + 7200 * 0:6, days[[1]] + 86400 * 0:6,
    1949 + 0:6 / 12
  )) {
    expect_identical(lagged(time[-4]), c(NA, 1, 2, NA, 4, 5))
  }
  expect_refusal(lagged(c(0, 2, 5)), "time", "evenly")
  expect_identical(lagged(c(0, 2, 5), step = "row"), c(NA, 1, 2))
  expect_refusal(lagged(firsts[c(1, 2, 2)]), "time", "Row 3 has the same")
  expect_refusal(lagged(hours, step = "day"), "time", "same")
  expect_refusal(lagged(c(firsts, NA)), "time", "missing")
  expect_refusal(lagged(c(202311, 202312, 202401)), "type", "spell")
  expect_refusal(lagged(paste(firsts)), "type", "clean_types")
  expect_refusal(
    fit_recipe(y ~ ., fixture, add_lags(time = day, horizon = 4, lags = 3)), "leak", "horizon"
  )
})
