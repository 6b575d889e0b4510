test_ops(
  "it fills numbers", list(op_fill("x", 9)), data.frame(x = c(1, NA, NaN, Inf)), c(1, 9, 9, Inf),
  damaged = list(value = "9", value = NA_real_)
)

test_ops(
  "it fills text, but not the text NA", list(op_fill("x", "it's")),
  data.frame(x = c("NA", NA, "")), c("NA", "it's", ""),
  damaged = list(value = 1, kind = "time")
)
