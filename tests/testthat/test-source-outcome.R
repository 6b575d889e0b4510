test_that("the event follows glm() unless it is named, whatever the row order", {
  data <- from_counts(c("a", "b"), c(40, 10), c(10, 40))
  woe <- function(y, rows = 1:100, ...) {
    data$y <- y
    table <- step_table(data[rows, ], bin_woe(smoothing = 0), ...)
    table$woe[table$bin == "b"]
  }
  words <- c("good", "bad")[data$y + 1]
  expect_equal(woe(data$y), log(4))
  expect_equal(woe(data$y == 1), log(4))
  expect_equal(woe(factor(words, c("unused", "good", "bad"))), log(4))
  expect_equal(woe(words, event = "bad"), log(4))
  expect_equal(woe(words, 100:1, event = "bad"), log(4))
  expect_equal(woe(words, event = "good"), -log(4))
  expect_equal(woe(data$y + 1, event = 2), log(4))
  expect_refusal(woe(words), "event", "\"bad\" or \"good\"")
  expect_refusal(woe(data$y + 1), "event")
  expect_refusal(woe(words, event = "Bad"), "event", "never")
  expect_refusal(woe(1:100, event = 1), "event", "two values")
})

test_that("rows without an outcome are left out and counted", {
  data <- mixed_table()
  gaps <- transform(data, y = replace(y, 1:50, NA))
  expect_equal(step_table(gaps, bin_woe()), step_table(data[-(1:50), ], bin_woe()))
  expect_output(print(fit_recipe(y ~ ., gaps)), "missing in 50 rows")
})
