# What the encoders that give each level one number share.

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
  level <- gsub("\x1e", "(missing)", c(summary$levels, NA), fixed = TRUE)
  level <- gsub("\x1f", ", ", level, fixed = TRUE)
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
