# Tests of whether groups of rows differ in the outcome. Each takes evidence_sums() with a row for
# each group, and gives the logarithm of a p-value that holds its level when groups are small.

# For groups that were formed without looking at the outcome.
groups_log_p <- function(sums, outcome) {
  sums <- sums[sums_weight(sums, outcome) > 0, , drop = FALSE]
  if (outcome$type != "numeric") {
    return(sparse_table_log_p(sums[, colSums(sums) > 0, drop = FALSE]))
  }
  # One outlier in a group of a few rows would pass for an effect.
  is_small <- sums[, 1] < 5
  rest <- colSums(sums[is_small, , drop = FALSE])
  sums_anova(rbind(sums[!is_small, , drop = FALSE], if (rest[[1]] >= 5) rest))[[2]]
}

# Pearson's statistic against a scaled chi-square that has its exact mean and variance given the
# margins, by Haldane's and Dawson's formulas.
sparse_table_log_p <- function(counts) {
  n <- sum(counts)
  size <- dim(counts)
  if (min(size) < 2 || n <= max(size, 3)) {
    return(0)
  }
  expected <- outer(rowSums(counts), colSums(counts)) / n
  uneven <- (n * c(sum(1 / rowSums(counts)), sum(1 / colSums(counts))) - size^2) / (n - 2)
  free <- (size - 1) * (n - size) / (n - 1)
  mean <- prod(size - 1) * n / (n - 1)
  variance <- 2 * n / (n - 3) * prod(free - uneven) + n^2 / (n - 1) * prod(uneven)
  if (variance <= 1e-8 * mean) {
    return(0)
  }
  scale <- variance / (2 * mean)
  statistic <- sum((counts - expected)^2 / expected)
  stats::pchisq(statistic / scale, mean / scale, lower.tail = FALSE, log.p = TRUE)
}

# For the two `sides` of the best among several cuts, which leave ascending `shares` of the rows on
# their left. It is the lesser of Bonferroni's bound and the chance that the statistic, as the cut
# moves along, starts above its value or crosses it.
best_cut_log_p <- function(sides, outcome, shares) {
  test <- if (outcome$type == "numeric") two_means_test(sides) else likelihood_test(sides)
  x <- test[["statistic"]]
  if (!isTRUE(x > 0 && test[["df"]] > 0)) {
    return(0)
  }
  if (is.infinite(x)) {
    return(-Inf)
  }
  tail <- stats::pchisq(x, test[["df"]], lower.tail = FALSE, log.p = TRUE)
  span <- diff(stats::qlogis(range(shares)))
  crossings <- span * x * exp(stats::dchisq(x, test[["df"]], log = TRUE) - tail)
  min(tail + log(min(length(shares), 1 + crossings)), 0)
}

# With few events on one side, Pearson's statistic would be large far too often.
likelihood_test <- function(counts) {
  expected <- outer(rowSums(counts), colSums(counts)) / sum(counts)
  terms <- (counts * log(counts / expected))[counts > 0]
  c(statistic = 2 * sum(terms), df = sum(colSums(counts) > 0) - 1)
}

# The t test as a chi-square. In a skewed outcome the pooled variance is too small when a short side
# holds an outlier, and the sides' own when it holds none, so the larger is used.
two_means_test <- function(sums) {
  n <- sums[, 1]
  if (sum(n) <= 2) {
    return(c(statistic = 0, df = 1))
  }
  squares <- pmax(sums[, 3] - sums[, 2]^2 / n, 0)
  variance <- max(sum(squares) / (sum(n) - 2) * sum(1 / n), sum(squares / pmax(n - 1, 1) / n))
  f <- diff(sums[, 2] / n)[[1]]^2 / variance
  log_p <- stats::pf(f, 1, sum(n) - 2, lower.tail = FALSE, log.p = TRUE)
  c(statistic = stats::qnorm(log_p - log(2), log.p = TRUE)^2, df = 1)
}

# The analyses of variance below give c(F, log p-value).
sums_anova <- function(sums) {
  anova_test(sums[, 1], sums[, 2] / sums[, 1], pmax(sums[, 3] - sums[, 2]^2 / sums[, 1], 0))
}

f_test <- function(explained, rest, df, n) {
  if (!isTRUE(df > 0 && n - df > 1 && explained > 0)) {
    return(c(0, 0))
  }
  f <- explained / df / (max(rest, 0) / (n - df - 1))
  c(f, stats::pf(f, df, n - df - 1, lower.tail = FALSE, log.p = TRUE))
}

anova_test <- function(n, means, squares) {
  means <- or_else(means - means[n > 0][1], 0)
  f_test(sum(n * (means - sum(n * means) / sum(n))^2), sum(squares), sum(n > 0) - 1, sum(n))
}
