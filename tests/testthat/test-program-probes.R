data <- noise_table()
disguised <- function(data) transform(data, amount = log(amount), age = 1)[shuffled_rows(1200), ]

test_that("training rows that were changed past recognition are refused by their outcome", {
  for (y in list(data$y, factor(data$y), noise_table(seed = 3)$age)) {
    data$y <- y
    expect_refusal(predict(shop_recipe(data), disguised(data)), "training", "fit the outcome")
  }
})

test_that("fresh rows are not, even with real effects and another event rate", {
  withr::local_seed(1)
  effect <- rnorm(300)
  draw <- function(n) {
    level <- sample(300, n, TRUE)
    data.frame(y = rbinom(n, 1, plogis(effect[level] - 3)), shop = paste0("s", level))
  }
  rec <- shop_recipe(draw(3000))
  fresh <- draw(60000)
  for (table in list(fresh, fresh[fresh$y == 1 | runif(60000) < 0.1, ])) {
    expect_identical(shop_codes(rec, table), shop_codes(rec, table, training = FALSE))
  }
})
