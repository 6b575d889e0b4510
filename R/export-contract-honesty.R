# Whether a step's columns give away the outcome of its own training rows; see check_step().

# The columns that predict a shuffled outcome. Each shuffle gives a column normal scores, and an
# honest column's mean over 12 has a standard deviation of 0.3, or 0.4 if it is cross-fitted. A step
# that takes noise for signal one time in twenty moves that mean very little.
leaky_columns <- function(case, n_shuffles = 12) {
  outcome <- case$recipe$outcome
  known <- which(!is.na(case$data[[outcome$column]]))
  orders <- with_own_seed(5, lapply(seq_len(n_shuffles), function(i) sample.int(length(known))))
  scores <- do.call(rbind, lapply(orders, function(order) {
    data <- case$data
    y <- data[[outcome$column]][known[order]]
    data[[outcome$column]][known] <- y
    result <- predict(case$fit(data, event = stored_event(case$recipe)), data, training = TRUE)
    y <- if (outcome$type == "numeric") rank(y) else y == outcome$classes[[length(outcome$classes)]]
    columns <- as.list(result)[names(result) != outcome$column]
    t(vapply(columns, function(x) link_scores(x[known], as.double(y)), c(groups = 0, trend = 0)))
  }))
  if (nrow(scores) == 0) {
    return(character())
  }
  means <- rowsum(scores, rownames(scores), reorder = FALSE) / n_shuffles
  # The other folds' mean falls as a fold's own rises, so cross-fitted codes lean against the
  # outcome. Among several classes, that is towards another class.
  trend <- if (is.null(first_step_folds(case$recipe))) {
    abs(means[, "trend"])
  } else {
    means[, "trend"] * (outcome$type != "multiclass")
  }
  # That leaning also shows a little between the values of codes that are not shrunk.
  rownames(means)[means[, "groups"] > 2 | trend > 1.5]
}

# Normal scores for how `y` differs between the values of `x`, as a tree would see, and for its
# trend along them, as a line would.
link_scores <- function(x, y) {
  trend <- 0
  if (is.numeric(x)) {
    x <- rank(x, na.last = "keep")
    is_seen <- !is.na(x)
    if (length(unique(x[is_seen])) > 1 && length(unique(y[is_seen])) > 1) {
      trend <- stats::cor(x[is_seen], y[is_seen]) * sqrt(sum(is_seen) - 1)
    }
    n_groups <- max(length(x) %/% 5, 2)
    if (length(unique(x)) > n_groups) x <- ceiling(n_groups * x / length(x))
  }
  sums <- rowsum(cbind(1, y, y^2), match(x, x))
  log_p <- sums_anova(sums)[[2]]
  groups <- if (log_p < 0) stats::qnorm(log_p, lower.tail = FALSE, log.p = TRUE) else 0
  # No one shuffle may decide the mean.
  pmin(pmax(c(groups, trend), -4), 4)
}

first_step_folds <- function(recipe) recipe$program$steps[[1]][["folds"]]
