knots <- cumsum(1:20)
x <- c(-Inf, 0, knots, knots + 0.3, NA)

test_ops(
  "it equals approx()", list(op_interpolate("x", knots, sqrt(knots))), data.frame(x),
  approx(knots, sqrt(knots), x, rule = 2)$y,
  damaged = list(x = rev(knots) + 0, y = 1, y = c(Inf, knots[-1]))
)
