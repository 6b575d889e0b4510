# A table whose outcome has nothing to do with any column, and whose `shop` has about four rows a
# level. A code that holds its own row's outcome has an AUC near 0.8, and an honest one near 0.5.
noise_table <- function(n = 1200, seed = 1) {
  withr::with_seed(seed, data.frame(
    y = rbinom(n, 1, 0.4), shop = sprintf("s%03d", sample(300, n, TRUE)), amount = rlnorm(n, 3),
    age = sample(18:80, n, TRUE)
  ))
}

shop_recipe <- function(data, ...) fit_recipe(y ~ ., data, encode_target(shop, smoothing = 1), ...)

shop_codes <- function(recipe, data, ...) suppressMessages(predict(recipe, data, ...))$shop

shuffled_rows <- function(n, seed = 1) withr::with_seed(seed, sample(n))
