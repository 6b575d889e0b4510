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

# Sums by fold, added over the folds.
pool_folds <- function(sums, outcome) {
  width <- outcome_width(outcome)
  matrix(.rowSums(sums, nrow(sums) * width, ncol(sums) / width), nrow(sums), width)
}

# The other folds are added up afresh, so that not even the left-out rows' rounding remains.
without_fold <- function(sums, fold, outcome) {
  width <- outcome_width(outcome)
  pool_folds(sums[, -((fold - 1) * width + seq_len(width)), drop = FALSE], outcome)
}

fold_prebins <- function(prebins, chosen, outcome) {
  prebins$sums <- pool_folds(prebins$sums[, chosen, drop = FALSE], outcome)
  prebins$apart <- pool_folds(prebins$apart[, chosen, drop = FALSE], outcome)
  prebins
}
