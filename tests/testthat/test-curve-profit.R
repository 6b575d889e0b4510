test_that("the profit curve agrees with approving by hand, in probability and in points", {
  withr::local_seed(8)
  risk <- round(runif(300), 1)
  y <- rbinom(300, 1, risk)
  amount <- rlnorm(300)
  w <- sample(0:3, 300, TRUE)
  profit <- data.frame(good = 0.3 * amount, bad = -amount)
  by_hand <- function(ok) {
    earned <- ifelse(y == 1, profit$bad, profit$good)
    c(weighted.mean(ok, w), weighted.mean(y[ok], w[ok]), sum((w * earned)[ok]))
  }
  fields <- function(curve) rbind(curve$approval_rate, curve$bad_rate, curve$profit)
  curve <- curve_profit(y, risk, profit, weights = w)
  expect_identical(curve$threshold, c(0:10 / 10, Inf))
  expect_equal(fields(curve), sapply(curve$threshold, function(x) by_hand(risk < x)))
  points <- 600 - 100 * risk
  curve <- curve_profit(y, points, profit, points = TRUE, weights = w)
  expect_equal(fields(curve), sapply(curve$threshold, function(x) by_hand(points >= x)))
  expect_draws(plot(curve))
  expect_refusal(curve_profit(y, points, profit), "direction", "points = TRUE")
  expect_refusal(curve_profit(y, risk), "argument", "profit")
})
