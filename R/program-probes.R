# Training rows that were changed past recognition still give themselves away by their outcome. A
# small level's training mean strays from what fresh rows of that level would have, and only the
# training rows' outcomes follow that excess.

# For the cross-fitted lookup with the most levels, `ops` give each row its outcome `y` as a number,
# the mean that is `expected` of fresh rows, the `excess`, and its `level`. It is NULL where levels
# are too large to leak much.
take_probes <- function(source, ops) {
  outcome <- source_outcome(source)
  sizes <- vapply(ops, function(op) if (is.null(op$fold_values)) 0 else length(op$keys), 0)
  at <- which.max(sizes)
  column <- ops[[at]]$input
  before <- prune_ops(ops[seq_len(at - 1)], column)$ops
  # Later rows of the same groups rightly repeat their groups' outcomes.
  is_grouped <- any(vapply(source$state$steps, function(step) !is.null(step$folds$group), TRUE))
  is_coarse <- sizes[[at]] < max(30, source$table$n_rows / 200)
  if (is.null(outcome$type) || is_coarse || is_grouped || is_cross_fitted(before)) {
    return(NULL)
  }
  source$state$ops <- before
  summary <- source_levels(source, column, by_outcome = TRUE)[[1]]
  means <- level_excess(summary$sums, outcome)
  if (is.null(means)) {
    return(NULL)
  }
  prefix <- unused_prefix("probe", c(names(source$table$kinds), op_outputs(ops)))
  outputs <- paste0(prefix, c(outcome$column, " expected", " excess", " level"))
  lookups <- Map(function(values, output) {
    op_lookup(column, summary$levels, c(values, 0), output = output)
  }, list(means$expected, means$excess, seq_along(means$excess)), outputs[-1])
  y <- prefixed_ops(c(source$state$outcome_ops, list(outcome_number_op(outcome))), prefix)
  list(
    outcome = source$table$kinds[outcome$column], variance = means$variance,
    outputs = rlang::set_names(outputs, c("y", "expected", "excess", "level")),
    ops = c(y, before, lookups)
  )
}

level_excess <- function(sums, outcome) {
  n <- sums_weight(sums, outcome)
  strength <- prior_strength_cpp(sums, list(measure = outcome_measure(outcome)))
  center <- sum(sums[, 2]) / sum(n)
  expected <- shrunk_mean(n, sums[, 2], center, strength, NULL)
  excess <- or_else(sums[, 2] / n - expected, 0)
  variance <- (if (outcome$type == "numeric") sum(sums[, 3]) / sum(n) else center) - center^2
  if (sum(n * excess^2) / sum(n) > 0.02 * variance) {
    list(expected = expected, excess = excess, variance = variance)
  }
}

# The centred number, or whether the class is the second.
outcome_number_op <- function(outcome) {
  op <- outcome_op(outcome)
  if (outcome$type != "numeric") {
    op[c("kind", "values")] <- list("number", as.double(op$values == 2))
  }
  op[names(op) != "levels"]
}

find_by_outcome <- function(program, newdata, inputs, n_rows) {
  probes <- program$fingerprint[["probes"]]
  outcome <- names(probes$outcome)
  if (is.null(probes) || n_rows < 30 || !outcome %in% names(newdata)) {
    return(NULL)
  }
  classes <- function(column) input_levels(probes$ops, program$steps, column)
  given <- new_data_frame(as_columns(newdata, outcome), n_rows)
  given <- as_columns(conform_table(given, probes$outcome, classes))
  kind <- column_kinds_cpp(given)
  if (kind != probes$outcome && !all(is_category(c(kind, probes$outcome)))) {
    return(NULL)
  }
  rows <- unique(round(seq(1, n_rows, length.out = min(n_rows, 20000))))
  table <- bound_table(as.list(take_rows(c(inputs, given), rows)), length(rows), probes$ops)
  table <- with_whole_columns(table, program$steps, wanted = probes$outputs)
  x <- rlang::set_names(run_ops(table, probes$outputs)$columns, names(probes$outputs))
  x <- take_rows(x, which(is.finite(x$y)))
  if (isTRUE(follows_excess(x, probes$variance))) list(cause = "outcome")
}

# Levels are the units of the test, since a level's rows share its true mean. An outcome that varies
# more than in training, as after undersampling, has larger true effects too, and tells nothing.
follows_excess <- function(x, variance) {
  residual <- x$y - x$expected
  by_level <- rowsum((residual - mean(residual)) * x$excess, x$level)
  stats::var(x$y) < 1.3 * variance && sum(by_level) > 4.5 * sqrt(sum(by_level^2)) &&
    sum(by_level) > 0.3 * sum(x$excess^2)
}
