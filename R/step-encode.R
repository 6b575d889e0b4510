# What the steps that work on a category's levels share. A `summary` is one of source_levels().

level_weights <- function(summary) summary$sums[seq_along(summary$levels)]

missing_weight <- function(summary) summary$sums[[nrow(summary$sums)]]

commonest_level <- function(summary) summary$levels[which.max(level_weights(summary))][1]

level_table <- function(column, summary, ...) {
  new_table(column = column, level = summary$levels, n = level_weights(summary), ...)
}

# Calls `f` with each column's name, summary, own order of levels and kind.
map_levels <- function(source, columns, f) {
  summaries <- source_levels(source, columns)
  Map(f, columns, summaries, levels_of(source, columns), source_kinds(source, columns))
}

# How much weight at the overall rate to add to each level, by empirical Bayes.
prior_strength <- function(sums, outcome) {
  rows <- prior_strength_cpp(evidence_sums(sums, outcome), list(measure = outcome_measure(outcome)))
  rows * weight_per_row(sums, outcome)
}

# The weight that one row of information has in these sums, on average. Adding m times this at the
# weighted rate is the same as adding m rows to the sample at its own rate, and then weighting.
weight_per_row <- function(sums, outcome) {
  if (is.null(outcome$information) || !any(sums != 0)) {
    return(1)
  }
  sum(sums_weight(sums, outcome)) / sum(sums_weight(evidence_sums(sums, outcome), outcome))
}

# For each column, the rows that each level and then missing are worth. Under sampling weights that
# is the level's own effective size, taken within each class if every row has one.
level_sizes <- function(source, columns, summaries) {
  if (!isTRUE(source$design$weights$is_sampling)) {
    return(lapply(summaries, function(summary) summary$sums[, 1]))
  }
  outcome <- source_outcome(source)
  by_class <- isTRUE(outcome$type %in% c("binary", "multiclass")) && outcome$n_missing == 0
  if (by_class) summaries <- source_levels(source, columns, by_outcome = TRUE)
  squares <- source_levels(source_squared_weights(source), columns, by_outcome = by_class)
  Map(function(summary, squared) {
    # The margin keeps a whole number of rows from falling short by rounding.
    rowSums(or_else(summary$sums^2 / squared$sums, 0)) * (1 + 1e-10)
  }, summaries, squares)
}

# How many coefficients the rows behind some sums can carry untested. With 200 rows for each,
# useless ones add a quarter of a percent to the error.
spare_coefficients <- function(sums, outcome) {
  sums <- evidence_sums(sums, outcome)
  (if (outcome$type == "numeric") sum(sums[, 1]) else min(colSums(sums))) %/% 200
}

code_fields <- list(column = character(), level = character(), n = double(), code = double())

# With `combine`, the columns become one, named after them all. Gives the `source` and the `columns`
# to encode, and the `ops` and `replaced` that this takes.
combined_columns <- function(source, columns, combine) {
  if (!combine || length(columns) == 1) {
    return(list(source = source, columns = columns))
  }
  name <- paste(columns, collapse = "_")
  ops <- ops_join(columns, name)
  list(source = source_with_ops(source, ops), columns = name, ops = ops, replaced = columns)
}

# `codes` has one for each level, then missing, then unseen levels.
coded_result <- function(column, summary, codes, ...) {
  n <- summary$sums[, 1]
  level <- key_text(c(summary$levels, NA))
  table <- new_table(column = column, level = level, n = n, code = as.double(codes[seq_along(n)]))
  list(op = op_lookup(column, summary$levels, codes, ...), table = take_rows(table, n > 0))
}

gather_codes <- function(fits, chosen, verb, ...) {
  sizes <- vapply(fits, function(fit) nrow(fit$table), 0)
  result <- gather_fits(fits, noted(verb, chosen$columns, count_of(sizes, "level")), ...)
  result$ops <- c(chosen$ops, result$ops)
  result$replaced <- chosen$replaced
  result
}

plot_codes <- function(table, outcome) {
  table <- take_rows(table, order(match(table$column, table$column), table$code))
  plot_levels(table, table$code, "Code")
}

# For each column, the rows of its summary in the order that they are numbered. Missing has a place
# only if it occurs.
level_orders <- function(source, columns, summaries, order) {
  firsts <- if (order == "appearance") source_first_rows(source, columns, summaries) else list(NULL)
  Map(function(summary, declared, first) {
    n <- summary$sums[, 1]
    sorted <- c(level_order(summary$levels, declared), length(n))
    sorted <- switch(order,
      sorted = sorted,
      appearance = order(first),
      frequency = sorted[order(-n[sorted])]
    )
    sorted[n[sorted] > 0]
  }, summaries, levels_of(source, columns), firsts)
}

most_dummies <- 10000
