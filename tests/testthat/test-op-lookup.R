test_that("many levels are found in any encoding, and new ones are not", {
  keys <- sort_bytes(paste0(c("plain", "caf\u00e9"), 1:400))
  given <- c(rev(keys), iconv(keys, "UTF-8", "latin1"), "new", NA)
  found <- run_column(list(x = given), list(op_lookup("x", keys, c(1:400, -1, -2))), "x")
  expect_identical(found, as.double(c(400:1, 1:400, -2, -1)))
})

test_that("labels, not codes or encodings, identify levels", {
  cafe <- "caf\u00e9"
  latin <- iconv(cafe, "UTF-8", "latin1")
  data <- data.frame(x = factor(rep(c("lo", "hi", cafe), 4), c("lo", "hi", cafe)), y = 1:12)
  rec <- fit_recipe(y ~ x, data, encode_target(smoothing = 0))
  codes <- function(x) expect_silent(predict(rec, data.frame(x = x)))$x
  expect_equal(codes(factor(c("lo", "hi"), c("hi", "lo"))), c(5.5, 6.5))
  expect_equal(codes(factor("hi", c("new", "hi"))), 6.5)
  expect_equal(codes(c("lo", latin, cafe)), c(5.5, 7.5, 7.5))
  expect_identical(step_table(data.frame(x = c(cafe, latin)), merge_rare(), ~x)$n, 2)
})

test_ops(
  "it has a value for each key, for missing and for unseen",
  list(op_lookup("x", c("B", "a"), c(1, 2, 3, 4))), data.frame(x = c("a", "B", NA, "b", "")),
  c(2, 1, 3, 4, 4),
  damaged = list(keys = c("a", "B"), values = c(1, 2), fold_values = 1, strict = NA)
)
