# Weighted k-means on the rows of `x`: the `centers` and their `shares`, the largest first.
best_kmeans <- function(x, weights, k) {
  k <- min(k, nrow(x))
  advance <- progress_bar("Clustering", 10)
  fits <- lapply(1:10, function(start) {
    advance(start - 1)
    lloyd(x, weights, kmeans_start(x, weights, k))
  })
  best <- fits[[which.min(signif(pluck_all(fits, "loss", 0), 10))]]
  order <- order(-best$sizes, best$centers[, 1])
  list(centers = best$centers[order, , drop = FALSE], shares = best$sizes[order] / sum(weights))
}

# Each further centre is a row, drawn by its squared distance from the nearest so far.
kmeans_start <- function(x, weights, k) {
  columns <- t(x)
  chosen <- integer()
  nearest <- NULL
  for (i in seq_len(k)) {
    odds <- cumsum(weights * (nearest %||% 1))
    chosen[[i]] <- which.max(odds >= stats::runif(1) * odds[[length(odds)]])
    nearest <- pmin(colSums((columns - columns[, chosen[[i]]])^2), nearest %||% Inf)
  }
  x[chosen, , drop = FALSE]
}

lloyd <- function(x, weights, centers) {
  weighted <- cbind(weights, x * weights, deparse.level = 0)
  padded <- cbind(x, 1)
  cluster <- NULL
  for (round in 1:100) {
    previous <- cluster
    cluster <- max.col(tcrossprod(padded, cbind(centers, -rowSums(centers^2) / 2)), "first")
    sums <- sum_by_group(weighted, cluster, nrow(centers))
    has_rows <- sums[, 1] > 0
    centers[has_rows, ] <- sums[has_rows, -1] / sums[has_rows, 1]
    if (sum(cluster != previous) <= length(previous) / 2000 && round > 1) break
  }
  list(centers = centers, sizes = sums[, 1], loss = sum(weights * (x - centers[cluster, ])^2))
}
