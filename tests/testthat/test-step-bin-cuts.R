test_that("k-means equals brute force", {
  withr::local_seed(1)
  within <- function(x, bin) sum((x - ave(x, bin))^2)
  for (k in 2:5) {
    x <- round(rlnorm(14), 1)
    ways <- utils::combn(utils::head(sort(unique(x)), -1), k - 1, simplify = FALSE)
    spread <- function(cuts) within(x, findInterval(x, cuts, left.open = TRUE))
    expect_equal(spread(binned(x, method = "kmeans", bins = k)$upper), min(vapply(ways, spread, 0)))
  }
})

test_that("a tree's bins are rpart's", {
  skip_if_not_installed("rpart")
  data <- mixed_table()
  for (y in list(factor(data$y), data$total)) {
    control <- list(minbucket = 120, minsplit = 2, cp = -1, xval = 0)
    leaves <- rpart::rpart(y ~ x, data.frame(x = data$score, y), control = control)$where
    ours <- binned(data$score, y = y, method = "tree", min_share = 0.2, alpha = 1)
    expect_equal(ours$n, rle(unname(leaves[order(data$score)]))$lengths)
  }
})

test_that("a tree seldom cuts noise, whatever the outcome and weights, and cuts a real step", {
  withr::local_seed(2)
  data <- noise_columns(400, 150)
  share_cut <- function(y, ...) {
    table <- tidy(fit_recipe(y ~ ., cbind(data, y), bin_numeric(method = "tree"), ...), 1)
    mean(table(table$column) > 1)
  }
  for (y in list(rbinom(400, 1, 0.06), rlnorm(400), gl(4, 100))) expect_lt(share_cut(y), 0.09)
  expect_lt(share_cut(rep(0:1, 200), weights = sampling_weights(rep(c(80, 1), 200))), 0.09)
  y <- rbinom(400, 1, ifelse(abs(data$V1) > 1, 0.7, 0.2))
  expect_near(binned(data$V1, y = y, method = "tree")$upper[1:2], c(-1, 1), 0.2)
})

test_that("rounding is not cut", {
  for (method in c("quantile", "width", "kmeans", "tree")) {
    bins <- binned(nearly_constant(100), y = 1:100 %% 5 == 0, method = method)
    expect_identical(bins$n, 100)
  }
})
