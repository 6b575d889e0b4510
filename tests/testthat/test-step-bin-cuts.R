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
    ours <- binned(data$score, y = y, method = "tree", min_share = 0.2)
    expect_equal(ours$n, rle(unname(leaves[order(data$score)]))$lengths)
  }
})
