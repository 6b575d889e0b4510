# The source for a data frame. C++ reads the columns in place and applies earlier steps' operations
# block by block, so fitting makes no copy of the table. `...` describes the `weights` further.
memory_source <- function(data, weights = NULL, ...) {
  columns <- as_columns(data)
  kinds <- column_kinds(columns)
  is_sampling <- are_sampling(weights)
  new_source(
    backend = list(
      levels = memory_levels, prebins = memory_prebins, moments = memory_moments,
      frequencies = memory_frequencies, products = memory_products, rows = memory_rows,
      logistic = memory_logistic, distinct_rows = memory_distinct_rows,
      grouped_rows = memory_grouped_rows,
      is_key = function(source, column) is_key(source$table$columns[[column]]),
      sample = memory_sample, level_moments = memory_level_moments,
      with_outcome = memory_with_outcome
    ),
    kinds = kinds, levels = lapply(columns[kinds %in% c("factor", "ordered")], known_levels),
    n_rows = nrow(data), columns = columns,
    weights = list(
      total = as.double(sum(weights %||% nrow(data))), is_given = !is.null(weights),
      values = weights, has_zeros = !is.null(weights) && min(weights) == 0,
      is_sampling = is_sampling, effective = if (is_sampling) effective_size(weights, TRUE), ...
    )
  )
}

# The table from which `columns` can be read.
memory_table <- function(source, columns) {
  table <- source$table
  steps <- source$state$steps
  folds <- if (length(steps) > 0) {
    lapply(steps, function(step) memory_folds(source, step[["folds"]]))
  }
  bound <- bound_table(table$columns, table$n_rows, busy_ops(source$state), folds)
  forget_changed_columns(source, columns)
  bound <- with_whole_columns(bound, steps, list(cache = table$cache), columns)
  if (is.null(folds)) bound else with_row_codes(bound, table$columns)
}

busy_ops <- function(state) {
  if (length(state$idle) == 0) {
    return(state$ops)
  }
  steps <- vapply(state$ops, function(op) op[["step"]] %||% 0, 0)
  state$ops[!paste(steps, op_outputs(state$ops)) %in% state$idle]
}

memory_folds <- function(source, folds) {
  if (is.null(folds)) {
    return(NULL)
  }
  table <- source$table
  key <- rlang::hash(folds)
  if (is.null(table$cache[[key]])) {
    is_dealt <- length(fold_plan_columns(folds)) == 0
    if (is_dealt) table$cache$copies <- table$cache$copies %||% source_copies(source)
    table$cache[[key]] <- assign_folds(folds, table$columns, table$n_rows, table$cache$copies)
  }
  table$cache[[key]]
}

# What each row adds to a summary; see src/core/summaries/target.h.
memory_target <- function(source, by_outcome = FALSE, folds = NULL) {
  outcome <- if (by_outcome) source$design$outcome
  weights <- source$design$weights
  c(if (by_outcome) source$state$outcome_values, list(
    measure = outcome_measure(outcome), width = outcome_width(outcome),
    n_folds = folds$count %||% 1, folds = memory_folds(source, folds), weights = weights$values,
    has_idle_rows = isTRUE(weights$has_zeros) || isTRUE(outcome$n_missing > 0) ||
      (by_outcome && length(source$state$outcome_ops) > 0)
  ))
}

memory_with_outcome <- function(source) {
  outcome <- source$design$outcome
  ops <- c(source$state$outcome_ops, list(outcome_op(outcome)))
  table <- bound_table(source$table$columns, source$table$n_rows, ops)
  table <- with_whole_columns(table, source$state$steps, list(cache = source$table$cache))
  values <- run_ops(table, outcome$column)$columns
  names(values) <- if (outcome$type == "numeric") "values" else "classes"
  source$state$outcome_values <- values
  source
}

memory_levels <- function(source, columns, by_outcome, folds) {
  sum_levels_cpp(memory_table(source, columns), columns, memory_target(source, by_outcome, folds))
}

memory_prebins <- function(source, columns, probabilities, max_distinct, special, by_outcome,
                           folds) {
  table <- memory_table(source, columns)
  target <- memory_target(source, by_outcome, folds)
  sum_prebins_cpp(table, columns, target, probabilities, max_distinct, special)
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
  new_data_frame(lapply(rlang::set_names(seq_along(fields), fields), function(k) values[k, ]))
}

memory_products <- function(source, columns, terms, complete_rows) {
  products <- sum_products_cpp(
    memory_table(source, columns), columns, memory_target(source), terms, complete_rows,
    source$table[["thinning"]] %||% 1
  )
  structure(products, precision = 2e-14)
}

memory_logistic <- function(source, columns, coefficients, thinning) {
  target <- memory_target(source, by_outcome = TRUE)
  sum_logistic_cpp(memory_table(source, columns), columns, target, coefficients, thinning)
}

memory_rows <- function(source, columns) {
  made <- intersect(columns, op_outputs(source$state$ops))
  rows <- source$table$columns
  rows[made] <- columns_of(memory_table(source, made), made)
  # An operation that is skipped as idle would still have given doubles.
  numbers <- made[source$state$kinds[made] %in% "number"]
  rows[numbers] <- lapply(rows[numbers], as.double)
  rows[columns]
}

memory_distinct_rows <- function(source, columns, most, folds) {
  weights <- source$design$weights$values %||% rep(1, source$table$n_rows)
  rows <- which(weights > 0)
  if (length(rows) > most) rows <- rows[round(seq(1, length(rows), length.out = most))]
  values <- lapply(take_rows(source_rows(source, columns), rows), function(x) {
    if (is.numeric(x)) as.double(x) else x
  })
  fold <- if (!is.null(folds)) list(as.double(unclass(memory_folds(source, folds))[rows]))
  c(unname(values), fold, list(weights[rows]))
}

memory_grouped_rows <- function(source, key, column, folds, means) {
  columns <- c(key, column)
  target <- memory_target(source, folds = folds)
  found <- group_rows_cpp(memory_table(source, columns), columns, target, means)
  # Opposite infinities have no mean, which must not pass for having no values.
  if (means && any(is.na(found$x) & found$n > 0)) {
    return(memory_grouped_rows(source, key, column, folds, FALSE))
  }
  rows <- new_data_frame(found[c("group", "x", if (!is.null(folds)) "fold", "n")])
  list(keys = found$keys, levels = found$levels, rows = rows)
}

# The rows whose fold is at most their class's entry in `kept`.
memory_sample <- function(source, ops, columns, folds, kept,
                          fold = assign_folds(folds, source$table$columns, source$table$n_rows)) {
  table <- source$table
  outcome <- source$state$outcome_values[[1]]
  outcome <- if (is.factor(outcome)) as.integer(outcome) else outcome
  weights <- source$design$weights$values
  is_kept <- fold <= if (length(kept) > 1) kept[outcome] else kept
  rows <- which(is_kept & !is.na(outcome) & (weights %||% 1) > 0)
  inputs <- source_rows(source, prune_ops(ops, columns)$inputs)
  if (length(rows) < table$n_rows) inputs <- as.list(take_rows(inputs, rows))
  list(
    columns = run_ops(bound_table(inputs, length(rows), ops), columns)$columns,
    outcome = outcome[rows], weights = weights[rows] %||% rep(1, length(rows)),
    group = if (!is.null(folds$group)) vctrs::vec_slice(table$columns[[folds$group]], rows)
  )
}

memory_level_moments <- function(source, columns, value) {
  target <- memory_target(source, by_outcome = TRUE)
  values <- source_rows(source, value)[[1]]
  if (target$has_idle_rows) values[is.na(source$state$outcome_values[[1]])] <- NA
  target$classes <- NULL
  target[c("measure", "width", "values")] <- list("moments", 3, values)
  sum_levels_cpp(memory_table(source, columns), columns, target)
}
