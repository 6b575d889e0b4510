methods_chosen <- function(data, ...) {
  tidy(fit_recipe(y ~ ., data, transform_power(min_skewness = 2, if_better = TRUE), ...), 1)$method
}

test_that("a skewed column is bent only if its effect is, for every type of outcome", {
  withr::local_seed(1)
  data <- data.frame(straight = rlnorm(4000, 0, 1.1), bent = rlnorm(4000, 2, 1.1))
  link <- 0.5 * data$straight + log(data$bent) - 3
  expected <- c("none", "yeo_johnson")
  expect_identical(methods_chosen(cbind(data, y = link + rnorm(4000))), expected)
  expect_identical(methods_chosen(cbind(data, y = rbinom(4000, 1, plogis(link)))), expected)
  classes <- cut(log(data$bent) + rnorm(4000), c(-Inf, 1, 3, Inf))
  expect_identical(methods_chosen(cbind(data, y = classes)), expected)
  unsupervised <- fit_recipe(~., data, transform_power(if_better = TRUE))
  expect_identical(predict(unsupervised, data), data)
})

test_that("two skewed columns whose difference matters stay as they are", {
  withr::local_seed(2)
  data <- data.frame(billed = rlnorm(2000, 3, 1.2))
  data$paid <- data$billed * runif(2000, 0.9, 1)
  data$y <- data$billed - data$paid + log(data$billed) / 10 + rnorm(2000, sd = 0.1)
  expect_identical(methods_chosen(data), c("none", "none"))
})

test_that("wild values are clipped, a long straight tail is not, and infinity always is", {
  withr::local_seed(3)
  data <- data.frame(wild = rnorm(2000), long = rlnorm(2000, 0, 1.5), empty = NA_real_)
  data$y <- data$wild + data$long + rnorm(2000)
  data$wild[1:3] <- 99999
  data$y[4:9] <- NA
  rec <- fit_recipe(y ~ ., data, clip_outliers(if_better = TRUE))
  new <- predict(rec, data.frame(wild = 1e4, long = c(1e4, Inf, NA), empty = 1))
  expect_equal(new$wild, rep(quantile(data$wild, 0.99, names = FALSE), 3))
  expect_identical(new$long, c(1e4, max(data$long), NA))
})
