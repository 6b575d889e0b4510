test_that("history and outside tables may be paths", {
  saved <- function(lines, frame = parent.frame()) {
    path <- withr::local_tempfile(fileext = ".csv", .local_envir = frame)
    writeLines(lines, path)
    path
  }
  sales <- data.frame(shop = rep(c("1.10", "HQ"), each = 3), t = 1:3, x = 1:6)
  rec <- fit_recipe(~., sales, add_lags(x, time = t, by = shop))
  result <- predict(
    rec, saved(c("shop,t,x", "1.10,5,0")), history = saved(c("shop,t,x", "1.10,4,9"))
  )
  expect_equal(result$x_lag_1, 9)

  payments <- saved(c("shop;day;paid", "1.10;25/01/2024;1.000,5", "HQ;26/01/2024;2,5"))
  shops <- data.frame(shop = c("1.10", "HQ"), on = as.Date("2024-02-10"))
  rec <- fit_recipe(
    ~., shops, add_aggregates(payments, paid = sum(paid), by = shop, time = day, cutoff = on)
  )
  fresh <- saved(c("shop;day;paid", "1.10;09/02/2024;2.000", "1.10;02/03/2024;4.000"))
  expect_equal(predict(rec, shops, tables = fresh)$paid, c(2000, 0))
  expect_equal(predict(update(rec, shops, tables = fresh), shops)$paid, c(2000, 0))
})

test_that("a sheet's numbers are the codes and amounts that they stand for", {
  skip_if_not_installed("openxlsx")
  skip_if_not_installed("readxl")
  data <- data.frame(code = c("007", "007", "007", "HQ"), sum = c("1,5", "2,25", "3,5", "4,5"))
  rec <- fit_recipe(~., data, clean_types(sum), encode_frequency(code))
  path <- withr::local_tempfile(fileext = ".xlsx")
  openxlsx::write.xlsx(data.frame(code = c(7, 7), sum = c(1.234, 2)), path)
  expect_equal(predict(rec, path), data.frame(code = 0.75, sum = c(1.234, 2)))
})
