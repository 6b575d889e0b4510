# What a fit on a long table needs beyond plain summaries: some of the rows, and sums of a model's
# predictions over all of them.

# About `most` of the rows that have an outcome, or all if there are no more. Gives the `columns`
# that `ops` make, each row's `outcome` (its class from 1, or its centred number), `weights` and
# `group`, and for each class the `factors` by which the weights must grow to stand for the table.
#
# Each class gets an equal part, since the rare one holds the information. Groups stay whole.
source_sample <- function(source, ops, columns, most) {
  outcome <- source_outcome(source)
  group <- source$design[["group"]]
  n_rows <- source$table$n_rows
  sizes <- n_rows * if (is.null(outcome$weights)) 1 else class_row_shares(outcome)
  count <- max(floor(max(sizes) / most * length(sizes)), 1)
  if (!is.null(group)) count <- max(floor(n_rows / most), 1)
  if (n_rows < 2 * most) count <- 1
  kept <- pmin(ceiling(max(sizes) / sizes), count)
  if (!is.null(group)) kept[] <- 1
  folds <- list(count = count, seed = 1, group = group)
  if (!is.null(group)) {
    source$design$time <- NULL
    folds$is_key <- plan_folds(source, list(folds = 2, seed = 1), "fit_scorecard", FALSE)$is_key
  }
  rows <- (
    if (in_database(source)) sql_sample else memory_sample
  )(source, ops, columns, folds, kept)
  class <- if (is.null(outcome$weights)) rep(1L, length(rows$weights)) else rows$outcome
  totals <- outcome$weights %||% (source_weight(source) - outcome$n_missing)
  factors <- totals / c(sum_by_group(cbind(rows$weights), class, length(totals)))
  c(rows, list(is_whole = count == 1, factors = factors))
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
