# The source for a data frame. C++ reads the columns in place and applies earlier steps' operations
# block by block, so fitting makes no copy of the table.

memory_source <- function(data, weights) {
  columns <- as_columns(data)
  n_rows <- nrow(data)
  kinds <- column_kinds(columns)
  new_source(
    backend = list(
      levels = memory_levels, cells = memory_cells, moments = memory_moments,
      frequencies = memory_frequencies, products = memory_products, rows = memory_rows,
      logistic = memory_logistic, applying = memory_applying,
      distinct_rows = memory_distinct_rows,
      is_key = function(source, column) is_key(source$columns[[column]]),
      with_outcome = memory_with_outcome, fingerprint = memory_fingerprint
    ),
    kinds = kinds,
    levels = lapply(columns[kinds %in% c("factor", "ordered")], known_levels),
    n_rows = n_rows,
    weight = if (is.null(weights)) as.double(n_rows) else sum(weights),
    columns = columns,
    weights = weights,
    has_zero_weights = !is.null(weights) && min(weights) == 0,
    fold_cache = new.env(parent = emptyenv())
  )
}

known_levels <- function(x) unique(enc2utf8(levels(x)[!is.na(levels(x))]))

# The table from which `columns` can be read.
memory_table <- function(source, columns) {
  folds <- lapply(source$folds, memory_folds, source = source)
  table <- bound_table(source$columns, source$n_rows, source$ops, if (length(folds) > 0) folds)
  table <- with_slots(table, source$steps, list(cache = source$fold_cache), columns)
  if (length(folds) > 0) with_row_codes(table, source$columns) else table
}

memory_folds <- function(source, folds) {
  if (is.null(folds)) {
    return(NULL)
  }
  key <- rlang::hash(folds)
  source$fold_cache[[key]] <- source$fold_cache[[key]] %||%
    assign_folds(folds, source$columns, source$n_rows)
}

# What each row adds to a summary; see src/core/summaries/target.h.
memory_target <- function(source, by_outcome = FALSE, folds = NULL) {
  outcome <- if (by_outcome) source$outcome
  c(
    list(
      measure = outcome_measure(outcome), width = outcome_width(outcome),
      n_folds = folds$count %||% 1, folds = memory_folds(source, folds), weights = source$weights,
      has_idle_rows = source$has_zero_weights || isTRUE(outcome$n_missing > 0)
    ),
    if (by_outcome) source$encoded_outcome
  )
}

memory_with_outcome <- function(source) {
  outcome <- source$outcome
  encoded <- list(
    run_column(source$columns, c(source$outcome_ops, list(outcome_op(outcome))), outcome$column)
  )
  names(encoded) <- if (outcome$type == "numeric") "values" else "classes"
  source$encoded_outcome <- encoded
  source
}

memory_levels <- function(source, columns, by_outcome, folds) {
  sum_levels_cpp(memory_table(source, columns), columns, memory_target(source, by_outcome, folds))
}

memory_cells <- function(source, columns, probabilities, max_distinct, special, by_outcome, folds) {
  target <- memory_target(source, by_outcome, folds)
  sum_cells_cpp(
    memory_table(source, columns), columns, target, probabilities, max_distinct, special
  )
}

memory_moments <- function(source, columns) {
  moments <- sum_moments_cpp(memory_table(source, columns), columns, memory_target(source))
  rows_to_table(moments, c("n", "mean", "squares", "missing", "infinite"))
}

memory_frequencies <- function(source, columns) {
  counts <- count_frequencies_cpp(memory_table(source, columns), columns, memory_target(source))
  rows_to_table(counts, c("distinct", "first", "second"))
}

rows_to_table <- function(rows, fields) {
  values <- matrix(as.double(unlist(rows)), length(fields))
  list2DF(lapply(rlang::set_names(seq_along(fields), fields), function(k) values[k, ]))
}

memory_products <- function(source, columns, terms, complete_rows) {
  target <- memory_target(source)
  products <- sum_products_cpp(memory_table(source, columns), columns, target, terms, complete_rows)
  structure(products, precision = 2e-14)
}

memory_logistic <- function(source, columns, coefficients, thinning) {
  target <- memory_target(source, by_outcome = TRUE)
  sum_logistic_cpp(memory_table(source, columns), columns, target, coefficients, thinning)
}

memory_applying <- function(source, recipe, tables) {
  source$columns <- input_table(
    recipe, list2DF(source$columns), training = FALSE, tables = tables, arg = "data"
  )$columns
  source$ops <- recipe$ops
  source
}

memory_rows <- function(source, columns) {
  made <- intersect(columns, pluck_all(source$ops, "output", ""))
  rows <- source$columns
  rows[made] <- columns_of(memory_table(source, made), made)
  rows[columns]
}

memory_distinct_rows <- function(source, columns, most, folds) {
  weights <- source$weights %||% rep(1, source$n_rows)
  rows <- which(weights > 0)
  if (length(rows) > most) rows <- rows[round(seq(1, length(rows), length.out = most))]
  values <- lapply(
    source_rows(source, columns), function(x) if (is.numeric(x)) as.double(x[rows]) else x[rows]
  )
  fold <- if (!is.null(folds)) list(as.double(unclass(memory_folds(source, folds))[rows]))
  c(unname(values), fold, list(weights[rows]))
}

memory_fingerprint <- function(source, columns) {
  take_fingerprint(source$columns, source$n_rows, columns)
}
