test_that("useless columns go, and look-alikes stay", {
  data <- data.frame(
    id = paste0("k", 1:40), row = 1:40, year = 1981:2020, income = (1:40)^2,
    a = rep(0:1, 20), b = rep(1:0, 20),
    c = rep(1:0, 20), g = c("u", NA), h = factor(c("u", NA)), i = c(NA, "u"),
    void = c(1, rep(NA, 39)),
    day = Sys.Date()
  )
  rec <- fit_recipe(~., data, drop_identifiers(), drop_duplicates(), drop_missing(), drop_columns())
  expect_identical(rec$outputs, c("year", "income", "a", "b", "g", "i"))
  history <- tidy(rec, detail = "columns")
  expect_identical(history$reason[history$column == "c"], "a copy of b")
})

test_that("an identifier is judged among the rows that have a value", {
  data <- data.frame(
    gappy = c(sprintf("id%d", c(1:59, 1)), rep(NA, 40)), paired = sprintf("id%d", 1:50),
    counter = c(1:60, rep(NA, 40)), repeated = c(1:99, 1)
  )
  expect_identical(step_table(data, drop_identifiers(), ~.)$dropped, c(TRUE, FALSE, TRUE, FALSE))
})
