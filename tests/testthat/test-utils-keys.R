# The value that each sort of join finds for the `rows`, in a table whose values count its `keys`.
joins <- function(rows, keys, trained = rows) {
  table <- list2DF(list(id = keys, at = rep(1, length(keys)), value = as.double(seq_along(keys))))
  frame <- function(id) list2DF(list(id = id, at = rep(2, length(id))))
  steps <- list(
    function() add_joined(table, value, by = id),
    function() add_joined(table, value, by = id, time = at),
    function() add_aggregates(table, value = max(value), by = id, time = at, cutoff = at)
  )
  lapply(steps, function(step) {
    function() {
      rec <- suppressMessages(round_trip(fit_recipe(~., frame(trained), step())))
      predict(rec, frame(rows))$value
    }
  })
}

expect_joined <- function(expected, ...) {
  for (join in joins(...)) expect_identical(expect_silent(join()), expected)
}

test_that("a number matches any one spelling of itself", {
  expect_joined(c(1, 2, 3, 4, NA), c(7, 1e5, 12, 40, 5), c("007", "1e+05", "12.0", " 40", "x"))
  for (join in joins(7, c("007", "7"))) expect_refusal(join(), "spelling", "007")
})

test_that("text in another spelling is refused, at the fit or later", {
  pairs <- list(
    c("098", "98"), c("1e+05", "100000"), c("12.0", "12"), c("ab ", "ab"), c("AB", "ab")
  )
  for (pair in pairs) {
    rows <- c("same", pair[[1]])
    keys <- c("same", pair[[2]])
    for (join in c(joins(rows, keys), joins(rows, keys, trained = "same"))) {
      expect_identical(expect_refusal(join(), "spelling")$keys, pair)
    }
  }
  for (join in joins(c("098", "100"), c(98, 100))) expect_refusal(join(), "spelling", "098")
})

test_that("keys that are truly absent are quiet", {
  expect_joined(c(2, NA, NA, NA, NA), c("b", "c", "aXb", "12E3", NA), c("a", "b", "axB", "12000"))
  expect_joined(c(1, 1), factor(c("a", "a"), c("a", "B")), c("a", "b"))
})

test_that("transactions under two spellings of a client's key are refused", {
  expect_refusal(joins("ab", c("ab", "AB "))[[3]](), "spelling")
})

test_that("wide keys are exact against 64-bit integers, text and small numbers", {
  skip_if_not_installed("bit64")
  digits <- c("9007199254740992", "9007199254740993", "-9007199254740995", "1000000000000000", "5")
  ids <- bit64::as.integer64(digits)
  for (rows in list(ids, digits)) {
    for (keys in list(ids, digits)) expect_joined(c(NA, 4, 3, 2, 1), rows, keys[5:2])
  }
  expect_joined(c(NA, NA, NA, 2, 1), ids, c(5, 1e15))
  expect_joined(c(5, NA), 5:6, ids)
  expect_joined(c(1, 2), ids[1:2], ids, trained = 5L)
  for (join in c(joins(2^53, ids), joins(ids, 2^53))) expect_refusal(join(), "type", "digits")
  expect_joined(c(2, 1), c(2^60, 2^61), c(2^61, 2^60))
})

test_that("a series is not started afresh for its spelling", {
  data <- data.frame(shop = rep(c("01", "b"), each = 6), t = 1:6, x = 1:12)
  rec <- fit_recipe(~., data, add_lags(x, time = t, by = shop))
  expect_refusal(predict(rec, data.frame(shop = "B", t = 7, x = 0)), "spelling", "shop")
  rows <- data.frame(shop = "new", t = 7, x = 0)
  expect_identical(apply_to(rec, rows)$x_lag_1, NA_real_)
  expect_refusal(predict(rec, rows, history = data.frame(shop = "NEW", t = 6, x = 1)), "spelling")
})
