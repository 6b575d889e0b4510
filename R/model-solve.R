# The coefficients of model_linear(). `design` is from linear_design(), and `penalties` has the L1
# and the L2 penalty of each coefficient.

solve_linear <- function(design, outcome, weights, is_logistic, penalties,
                         start = 0 * penalties[[1]], offsets = double(), softmax = integer()) {
  design <- c(design, list(start = start, offsets = offsets, softmax = softmax))
  fit_linear_cpp(design, outcome, weights, is_logistic, penalties[[1]], penalties[[2]])
}

# A vector for each class. Newton's method takes all the classes at once, at a cost that grows with
# the square of all their coefficients, so past `most_joint` of those it takes them in turn.
solve_softmax <- function(design, y, weights, penalties, most_joint = 1000) {
  width <- length(penalties[[1]])
  size <- nlevels(y)
  b <- if (width * size > most_joint) {
    softmax_in_turn(design, y, weights, penalties)
  } else {
    # Only differences between classes count, so without a penalty the last can stay at 0.
    n_links <- size - all(unlist(penalties) == 0)
    solved <- solve_linear(
      design, as.double(y) - 1, weights, TRUE, lapply(penalties, rep, n_links),
      softmax = c(size, n_links)
    )
    matrix(c(solved, double(width * (size - n_links))), width)
  }
  b <- b - rowMeans(b) * (penalties[[1]] == 0)
  lapply(seq_len(size), function(k) b[, k])
}

# With the other classes held, one class is a logistic regression whose offset is their total odds.
softmax_in_turn <- function(design, y, weights, penalties) {
  b <- matrix(0, length(penalties[[1]]), nlevels(y))
  links <- matrix(0, length(y), nlevels(y))
  rows <- seq_along(y)
  loss <- Inf
  for (round in 1:50) {
    top <- links[cbind(rows, max.col(links, "first"))]
    total <- rowSums(exp(links - top))
    before <- loss
    loss <- sum(weights * (log(total) + top - links[cbind(rows, as.integer(y))])) +
      sum(penalties[[1]] * abs(b) + penalties[[2]] * b^2 / 2)
    if (before - loss < 1e-5 * sum(weights)) break
    for (k in seq_len(nlevels(y))) {
      # The floor is where the subtraction has lost its digits.
      others <- pmax(total - exp(links[, k] - top), 1e-14 * total)
      offsets <- -log(others) - top
      is_own <- as.double(as.integer(y) == k)
      b[, k] <- solve_linear(design, is_own, weights, TRUE, penalties, b[, k], offsets)
      links[, k] <- design_links(design, b[, k])
      top <- pmax(-offsets, links[, k])
      total <- exp(-offsets - top) + exp(links[, k] - top)
    }
    # An exact move that the turns would make only slowly.
    shift <- rowMeans(b) * (penalties[[1]] == 0)
    b <- b - shift
    links <- links - design_links(design, shift)
  }
  b
}

design_links <- function(design, b) {
  dense <- seq_len(nrow(design$numbers) + 1)
  effects <- c(0, b[-dense])[design$dummies + 1L]
  b[[1]] + drop(b[dense[-1]] %*% design$numbers) +
    .colSums(effects, nrow(design$dummies), ncol(design$dummies))
}
