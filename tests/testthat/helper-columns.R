# Steps on a single column `x`, and what a filter drops.

cleaned <- function(x, step, new = x) {
  apply_to(fit_recipe(~x, data.frame(x = x), step), data.frame(x = new))$x
}

dropped_by <- function(data, step) {
  table <- step_table(data, step, ~.)
  table$column[table$dropped]
}

imputed <- function(x, ...) {
  data <- data.frame(x = x)
  predict(fit_recipe(~x, data, impute_missing(...)), data)$x
}

reshaped <- function(x, step, new = x) {
  predict(fit_recipe(~x, data.frame(x = x), step), data.frame(x = new))$x
}
