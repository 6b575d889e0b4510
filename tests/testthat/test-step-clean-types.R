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
