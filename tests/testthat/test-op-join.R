test_ops(
  "it keeps combinations apart", ops_join(c("a", "b"), "key"),
  data.frame(a = c("x", "xy", NA), b = c("yz", "z", "")), c("x\x1fyz", "xy\x1fz", "\x1e\x1f"),
  damaged = list(sep = "'", input = "a")
)

test_that("keys are equal only where their values are", {
  columns <- list(c(0.3, 0.1 + 0.2, 0.3, NA, 0.3), c("a", "a", "a", "a", NA))
  expect_identical(key_codes(columns, 5)$code, c(1L, 2L, 1L, 3L, 4L))
  keys <- key_codes(as_columns(keyed_sales(), "shop"), 60)
  expect_identical(keys$labels, c("9007199254740992", "9007199254740993"))
})
