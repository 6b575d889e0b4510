# Nine rows that the encoders' worked examples use.
t9 <- data.frame(
  x = rep(c("A", "B", "C"), c(4, 3, 2)), age = c("old", "yng")[c(1, 1, 2, 2, 1, 1, 2, 1, 1)],
  y = c(1, 0, 1, 1, 1, 1, 0, 1, 1)
)

coded <- function(step, x = c("A", "B", "C", "D"), data = t9) {
  unname(drop(apply_to(fit_recipe(y ~ x, data, step), data.frame(x = x), as = "matrix")))
}

trained <- function(step, data = t9) predict(fit_recipe(y ~ x, data, step), data, training = TRUE)$x
