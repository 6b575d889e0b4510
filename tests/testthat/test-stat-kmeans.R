test_that("weighted clusters are the best of every partition, and come largest first", {
  points <- data.frame(a = c(0, 1, 0, 5, 6, 5, 9, 3), b = c(0, 0, 2, 4, 5, 7, 8, 3))
  weights <- c(1, 2, 1, 3, 1, 4, 2, 1)
  loss <- function(cluster) {
    centers <- rowsum(points * weights, cluster) / c(rowsum(weights, cluster))
    sum(weights * (points - centers[paste(cluster), ])^2)
  }
  best <- min(apply(expand.grid(c(1, rep(list(1:2), 7))), 1, loss))
  step <- add_clusters(k = 2, scale = "none", output = "distance")
  distances <- predict(fit_recipe(~., points, step, weights = weights), points)[-(1:2)]
  expect_equal(sum(weights * apply(distances, 1, min)^2), best)
  expect_gt(sum(weights[distances[[1]] < distances[[2]]]), sum(weights) / 2)
})
