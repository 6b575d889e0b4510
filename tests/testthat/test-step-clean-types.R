test_that("types are learned once, and new text is parsed the same way", {
  train <- data.frame(x = c("1,5", "2 000"), d = c("25/01/2024", "01/02/2024"), zip = c("01", "22"))
  rec <- fit_recipe(~., train, clean_types())
  new <- data.frame(x = c("1,234", "oops"), d = "03/04/2024", zip = "5")
  expect_message(result <- predict(rec, new), "x \\(1 row that did not parse")
  expect_identical(result, data.frame(x = c(1.234, NA), d = as.Date("2024-04-03"), zip = "5"))
  expect_identical(predict(rec, result), result)
  expect_identical(
    as.character(cleaned(c(10, 2), clean_types(to = "factor"), c(2, 3, NA))), c("2", "(unseen)", NA)
  )
})

test_that("units, zones and centuries are kept by the fit, stored or not", {
  train <- data.frame(
    owed = c("($1,200.50)", "$3"), at = c("2024-06-30T23:30:00-07:00", "2024-07-01T00:30:00-07:00"),
    born = factor(c("13/01/75", "14/02/90"))
  )
  rec <- fit_recipe(~., train, clean_types(), add_calendar(at, features = "day", keep = TRUE))
  path <- withr::local_tempfile(fileext = ".json")
  write_recipe(rec, path)
  new <- transform(train, owed = c("7-", "\u00a37"), born = "15/03/55")
  for (fit in list(rec, read_recipe(path))) {
    expect_message(result <- predict(fit, new), "owed \\(1 row that did not parse")
    expect_identical(result$owed, c(-7, NA))
    expect_equal(result$at_day, c(30, 1))
    expect_identical(format(result$at, "%H:%M", tz = "UTC"), c("06:30", "07:30"))
    expect_identical(result$born, as.Date(rep("1955-03-15", 2)))
  }
})

test_that("rows of no weight have no say in a column's type", {
  data <- data.frame(x = c("1", "2", "none of these"), w = c(1, 1, 0))
  expect_identical(tidy(fit_recipe(~x, data, clean_types(), weights = w), 1)$type, "number")
})
