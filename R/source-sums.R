# Reading sums by the outcome; see ?summaries for their columns.

# Gives each row's class, or its centred number.
outcome_op <- function(outcome) {
  if (outcome$type == "numeric") {
    op_affine(outcome$column, outcome$center, 1)
  } else {
    op_position(outcome$column, outcome$classes)
  }
}

outcome_measure <- function(outcome) {
  if (identical(outcome$type, "numeric")) "moments" else "classes"
}

outcome_width <- function(outcome) {
  if (identical(outcome$type, "numeric")) 3 else max(length(outcome$classes), 1)
}

# The weight behind each row of sums by this outcome.
sums_weight <- function(sums, outcome) {
  if (outcome$type == "numeric") sums[, 1] else .rowSums(sums, nrow(sums), ncol(sums))
}

# The event rate or mean of each row of sums; NA for several classes.
sums_rate <- function(sums, outcome) {
  n <- sums_weight(sums, outcome)
  n[n == 0] <- NA
  switch(outcome$type,
    binary = sums[, 2] / n,
    numeric = sums[, 2] / n + outcome$center,
    rep(NA_real_, nrow(sums))
  )
}

# The events in each row of sums, or the sum of a numeric outcome.
sums_events <- function(sums, outcome) sums[, 2] + sums[, 1] * (outcome[["center"]] %||% 0)

# Sums as counts of the independent rows that they are worth, for tests, penalties and minimum
# sizes. After undersampling one class, these are the sample's own counts. They may be by fold.
evidence_sums <- function(sums, outcome) {
  if (is.null(outcome$information)) sums else sums * rep(outcome$information, each = nrow(sums))
}

# The rows of information that a unit of weight gives a fit with no slopes. A likelihood is
# multiplied by it, so that a penalty weighs as much against it as without weights.
likelihood_scale <- function(outcome) {
  information <- outcome$information
  if (length(information) < 2) {
    return(unname(information) %||% 1)
  }
  (length(information) - 1) / sum((1 - proportions(outcome$weights)) / information)
}

# Sums by fold, added over the folds.
pool_folds <- function(sums, outcome) {
  width <- outcome_width(outcome)
  matrix(.rowSums(sums, nrow(sums) * width, ncol(sums) / width), nrow(sums), width)
}

fold_prebins <- function(prebins, chosen, outcome) {
  prebins$sums <- pool_folds(prebins$sums[, chosen, drop = FALSE], outcome)
  prebins$apart <- pool_folds(prebins$apart[, chosen, drop = FALSE], outcome)
  prebins
}

# The sums that the rows of a fold may learn from, added up afresh so that not even the left-out
# rows' rounding remains. The earliest rows have none before them, so for them every level has the
# overall rate of their own period.
learnable_sums <- function(sums, fold, outcome, folds) {
  pooled <- function(chosen) {
    pool_folds(sums[, rep(chosen, each = outcome_width(outcome)), drop = FALSE], outcome)
  }
  others <- pooled(other_folds(folds, fold))
  if (is.null(folds$time) || sum(sums_weight(others, outcome)) > 0) {
    return(others)
  }
  own <- pooled(fold_periods(folds) <= fold_periods(folds)[[fold]])
  if (sum(sums_weight(own, outcome)) == 0) own <- pool_folds(sums, outcome)
  n <- sums_weight(own, outcome)
  outer(n, colSums(own) / sum(n))
}
