x <- c(-Inf, 0, 1e-9, 1, 2, 5, 7, Inf, NA, NaN)

test_ops(
  "intervals are closed on the right, and special and missing values stand apart",
  list(op_cut("x", c(0, 2), 1:5, special = 5)), data.frame(x),
  ifelse(is.na(x), 5, ifelse(x == 5, 4, findInterval(x, c(0, 2), left.open = TRUE) + 1)),
  damaged = list(cuts = c(2, 0), special = NA_real_, values = c(1, 2), levels = "a")
)

test_ops(
  "it gives levels", list(op_cut("x", 1, c(2, 1, NA), levels = c("high", "low"))), data.frame(x),
  ifelse(x <= 1, "low", "high"),
  damaged = list(values = c(3L, 1L, NA), levels = c("a", "a"))
)

special_in_single <- c(0.1, 999.99, 99999999)
test_ops(
  "a special fraction is known in single precision, but takes no round number",
  list(op_cut("x", double(), 1:5, special = special_in_single)),
  data.frame(x = c(special_in_single, as_single(special_in_single), 999.98)),
  c(2, 3, 4, 2, 3, 1, 1),
  damaged = list(special = c(999.99, 0.1, 1))
)

many_codes <- c(-3, 1:60 * 2, 999.99)
code_rows <- data.frame(x = c(-4:125, 999.99, 4.5, Inf, NA))
test_ops(
  "many special values are searched",
  list(op_cut("x", double(), c(0, seq_along(many_codes), -1), special = many_codes)), code_rows,
  ifelse(is.na(code_rows$x), -1, match(code_rows$x, many_codes, 0)),
  damaged = list(special = rev(many_codes))
)
