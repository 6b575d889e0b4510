# How likely chance alone is to relate a column's pre-bins to the outcome as closely as they are.
# These tests do not look at the chosen bins, so the search for those cannot flatter them.

# The p-value of a column. Ordered pre-bins are tested both for a trend and for any other shape.
prebins_p_value <- function(prebins, outcome) {
  sums <- evidence_sums(prebins$sums, outcome)
  apart <- evidence_sums(prebins$apart, outcome)
  n <- sums_weight(sums, outcome)
  if (!prebins$ordered || sum(n > 0) <= 2) {
    return(levels_p_value(rbind(sums, apart), outcome))
  }
  rank <- (cumsum(n) - n / 2) / sum(n)
  # The ends are narrower, since risk often lies in a tail.
  edges <- c(0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95)
  coarse <- sum_by_group(sums, findInterval(rank, edges) + 1L, length(edges) + 1L)
  min(1, 2 * trend_p_value(sums, rank, outcome), 2 * levels_p_value(rbind(coarse, apart), outcome))
}

# The Cochran-Armitage test for two classes, and its like for a number.
trend_p_value <- function(sums, scores, outcome) {
  n <- sums_weight(sums, outcome)
  means <- colSums(sums) / sum(n)
  variance <- means[[if (outcome$type == "numeric") 3 else 2]] - means[[2]]^2
  scores <- scores - sum(n * scores) / sum(n)
  statistic <- sum(scores * sums[, 2])^2 / (variance * sum(n * scores^2))
  if (is.finite(statistic)) stats::pchisq(statistic, 1, lower.tail = FALSE) else 1
}

# Pearson's test that all the levels have the same rates, or mean. With small levels the statistic
# is not chi-square, so it is referred to one that is scaled to its variance under permutation.
levels_p_value <- function(sums, outcome) {
  sums <- sums[sums_weight(sums, outcome) > 0, , drop = FALSE]
  n <- sums_weight(sums, outcome)
  total <- sum(n)
  means <- colSums(sums) / total
  if (outcome$type == "numeric") {
    statistic <- sum((sums[, 2] - n * means[[2]])^2 / n) / (means[[3]] - means[[2]]^2)
    width <- 1
    kurtosis <- 0
  } else {
    expected <- outer(n, means[means > 0])
    statistic <- sum((sums[, means > 0, drop = FALSE] - expected)^2 / expected)
    width <- ncol(expected) - 1
    kurtosis <- sum(1 / means[means > 0]) - width^2 - 4 * width - 1
  }
  # Under sampling weights a level may be worth less than a row, but it has one at least.
  rows <- pmax(n, 1)
  size <- length(n)
  center <- width * (size - 1) * sum(rows) / (sum(rows) - 1)
  variance <- 2 * width * (size - 1) * (1 - size / sum(rows)) +
    kurtosis * (sum(1 / rows) - size^2 / sum(rows))
  if (!is.finite(statistic) || !isTRUE(variance > 0 && center > 0)) {
    return(1)
  }
  scale <- variance / (2 * center)
  stats::pchisq(statistic / scale, center / scale, lower.tail = FALSE)
}
