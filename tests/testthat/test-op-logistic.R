x <- c(-Inf, -1000, -30, -1, 0, 2, 1000, Inf, NA)

test_ops(
  "it equals plogis() without overflow", list(op_logistic("x")), data.frame(x), plogis(x),
  damaged = list(input = c("x", "x"), kind = "factor")
)
