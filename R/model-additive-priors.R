# What an additive model believes about a term before it sees the outcome. A prior is a sum of
# kernels, each with a variance that is learned, and shrunk towards that of its kind.

prior_kinds <- c(
  "line", "rank", "curve", "walk", "spike", "missing", "level", "value", "pair", "cell"
)

# Nodes with no order, such as levels.
independent_prior <- function(kind) list(kinds = match(kind, prior_kinds))

# For nodes at `x` with the weights `n`, followed by any that have no place, the last for missing.
# An infinite `x` has no place either.
# A shape is a straight line in the value and in its rank, slow curves, and a random walk for sharp
# bends. Missing, and each node that `is_spike`, may also have an effect that is its alone.
smooth_prior <- function(x, n, is_spike) {
  at <- which(is.finite(x))
  x <- x[at]
  shares <- proportions(n[at] + 1e-9 * sum(n))
  order <- order(x)
  rank <- (cumsum(shares[order]) - shares[order] / 2)[order(order)]
  # A value that holds most of the rows must leave the others room to differ.
  place <- (rank + (order(order) - 0.5) / length(x)) / 2
  size <- length(unique(x))
  line <- if (size > 1) standardised(x / max(abs(x)), shares)
  kernels <- list(
    line = if (size > 1) tcrossprod(line),
    rank = if (size > 2) tcrossprod(standardised(rank, shares)),
    curve = if (size > 4) centred_kernel(cosine_kernel(place), shares),
    walk = if (size > 2) walk_kernel(place, shares),
    spike = if (size > 2 && any(is_spike[at])) diag(as.double(is_spike[at]))
  )
  kernels <- lapply(without_nulls(kernels), function(kernel) {
    `[<-`(matrix(0, length(n), length(n)), at, at, kernel)
  })
  if (any(n[-at] > 0) || size < 2) {
    kernels$missing <- diag(as.double(!seq_along(n) %in% at), length(n))
  }
  list(
    kernels = unlist(kernels, use.names = FALSE), kinds = match(names(kernels), prior_kinds),
    line = if (size > 1) replace(double(length(n)), at, line)
  )
}

standardised <- function(x, shares) {
  x <- x - sum(shares * x)
  x / sqrt(sum(shares * x^2))
}

cosine_kernel <- function(place) {
  waves <- 2:7
  tcrossprod(cos(pi * outer(place, waves)) / rep(waves^2, each = length(place)))
}

walk_kernel <- function(place, shares) centred_kernel(-abs(outer(place, place, "-")), shares)

# The kernel of shapes that average 0 over the rows, and have the variance 1 there.
centred_kernel <- function(kernel, shares) {
  means <- drop(kernel %*% shares)
  kernel <- kernel - outer(means, means, "+") + sum(shares * means)
  kernel / sum(shares * diag(kernel))
}
