# What a fit on a long table needs beyond plain summaries: some of the rows, and sums of a model's
# predictions over all of them.

# About `most` of the rows that have an outcome, or all if there are no more. Gives the `columns`
# that `ops` make, each row's `outcome` (its class from 1, or its centred number), `weights` and
# `group`, and for each class the `factors` by which the weights must grow to stand for the table.
#
# Each class gets an equal part, since the rare one holds the information. Groups stay whole.
source_sample <- function(source, ops, columns, most) {
  outcome <- source_outcome(source)
  plan <- sampling_plan(source, most)
  count <- plan$folds$count
  kept <- plan$kept
  draw <- if (in_database(source)) sql_sample else memory_sample
  totals <- outcome$weights %||% (source_weight(source) - outcome$n_missing)
  repeat {
    rows <- draw(source, ops, columns, plan$folds, kept)
    class <- if (is.null(outcome$weights)) rep(1L, length(rows$weights)) else rows$outcome
    factors <- totals / c(sum_by_group(cbind(rows$weights), class, length(totals)))
    # A few large groups can leave a class nearly out.
    if (all(factors <= 4 * count / kept) || all(kept == count)) break
    kept <- pmin(2 * kept, count)
  }
  c(rows, list(is_whole = all(kept == count), factors = factors))
}

# The rows are dealt into `folds`, of which the first few are `kept` for each class.
sampling_plan <- function(source, most) {
  outcome <- source_outcome(source)
  group <- source$design[["group"]]
  n_rows <- source$table$n_rows
  sizes <- n_rows * if (is.null(
    outcome$weights
  ) || !is.null(group)) 1 else class_row_shares(outcome)
  count <- if (n_rows < 2 * most) 1 else max(floor(max(sizes) / most * length(sizes)), 1)
  folds <- list(count = count, seed = 1, group = group)
  if (!is.null(group)) {
    source$design$time <- NULL
    folds$is_key <- plan_folds(source, list(folds = 2, seed = 1), "fit_scorecard", FALSE)$is_key
  }
  list(folds = folds, kept = pmin(ceiling(max(sizes) / sizes), count))
}

# The share of the rows, not of their weight, that is in each class, or near enough.
class_row_shares <- function(outcome) proportions(outcome$weights * (outcome$information %||% 1))

# For each category, source_levels() of the rows that have an outcome, as if that were the number
# in the column `value`.
source_level_moments <- function(source, columns, value) {
  (if (in_database(source)) sql_level_moments else memory_level_moments)(source, columns, value)
}

# The rows whose fold is at most their class's entry in `kept`.
memory_sample <- function(source, ops, columns, folds, kept) {
  table <- source$table
  outcome <- source$state$outcome_values[[1]]
  outcome <- if (is.factor(outcome)) as.integer(outcome) else outcome
  weights <- source$design$weights$values
  fold <- assign_folds(folds, table$columns, table$n_rows)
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

sql_sample <- function(source, ops, columns, folds, kept) {
  database <- source$table$database
  parts <- source_query(source_with_ops(source, ops), columns, TRUE, if (folds$count > 1) folds)
  group <- if (!is.null(folds$group)) c(g = input_node(parts$query, folds$group))
  aliases <- paste0("v", seq_along(columns), recycle0 = TRUE)
  rows <- counted_rows(parts, c(parts$values, group), c(aliases, names(group)))
  most <- if (length(kept) > 1) case_when(paste("y =", seq_along(kept)), sprintf("%.0f", kept), "0")
  found <- fetch(database, paste(rows, "AND f <=", most %||% sprintf("%.0f", kept)))
  list(
    columns = lapply(unname(as.list(found[aliases])), as.integer), outcome = as.double(found$y),
    weights = as.double(found$w), group = found[["g"]]
  )
}

sql_level_moments <- function(source, columns, value) {
  parts <- source_query(source, c(columns, value), by_outcome = TRUE)
  read <- c(parts$shared[["y"]], parts$values[[length(columns) + 1]])
  sql <- case_when(paste(read[[1]], "IS NOT NULL"), read[[2]], "NULL")
  parts$shared[["y"]] <- add_node(parts$query, sql, read)
  parts$values <- parts$values[seq_along(columns)]
  source$design$outcome$type <- "numeric"
  sql_levels(source, columns, TRUE, NULL, parts)
}
