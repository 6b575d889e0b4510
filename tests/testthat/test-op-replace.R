data <- data.frame(x = c("a", "b", NA, "d"), test = c(1, 0, 1, NA), other = c("p", "q", "r", "s"))

test_ops(
  "it puts in a value", list(op_replace(c("x", "test"), "x", "new")), data,
  c("new", "b", "new", "d"),
  damaged = list(value = 1, input = c("test", "x"))
)

test_ops(
  "it puts in another column", list(op_replace(names(data), "x")), data, c("p", "b", "r", "d"),
  damaged = list(input = "x")
)
