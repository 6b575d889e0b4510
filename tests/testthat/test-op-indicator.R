test_ops(
  "it marks exactly one level", list(op_indicator("x", "is_a", "a")),
  data.frame(x = c("a", "A", "a ", NA)), c(1, 0, 0, 0),
  damaged = list(level = c("a", "b"), level = NA_character_)
)
