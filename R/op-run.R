# Running operations in memory. C++ runs most of them together, block by block. Those that need
# whole columns are computed first, in R, and join the table as further columns.

# What the C++ side reads: columns, and operations that define further ones.
bound_table <- function(columns, n_rows, ops = list(), folds = NULL) {
  threads <- if (n_rows > 1) thread_count() else 1L
  list(columns = columns, n_rows = n_rows, ops = ops, folds = folds, threads = threads)
}

# Gives the `wanted` results as `columns`, and for each operation how many rows were `unseen` or
# newly `missing`.
run_ops <- function(table, wanted, run = run_ops_cpp) {
  withCallingHandlers(
    run(table, wanted),
    `std::invalid_argument` = function(error) stop_damaged(conditionMessage(error))
  )
}

# Like run_ops(), but a result that R has already computed is not copied.
run_columns <- function(table, wanted) {
  if (is.null(table$has_computed)) {
    return(run_ops(table, wanted))
  }
  last <- rev(table$ops)[match(wanted, rev(op_outputs(table$ops)))]
  is_ready <- pluck_strings_cpp(last, "type") %in% "computed"
  result <- run_ops(table, wanted[!is_ready])
  ready <- unname(table$columns[pluck_strings_cpp(last[is_ready], "input")])
  result$columns[c(which(is_ready), which(!is_ready))] <- c(ready, result$columns)
  result
}

# Columns by name, whether operations give them or the table has them.
columns_of <- function(table, wanted) run_named(table, wanted)$columns

# Those `columns`, with the counts of run_ops().
run_named <- function(table, wanted) {
  made <- shared_names(wanted, op_outputs(table$ops))
  result <- run_columns(table, made)
  columns <- table$columns
  columns[made] <- result$columns
  result$columns <- columns[wanted]
  result
}

# One column that the operations give from some plain columns.
run_column <- function(columns, ops, wanted) {
  run_ops(with_whole_columns(bound_table(columns, NROW(columns[[1]]), ops)), wanted)$columns[[1]]
}

needs_whole_columns <- function(ops) has_part(ops, "compute")

# The name under which each operation's result is kept. The step being fitted has no number yet, and
# a renamed copy shares its original's result.
result_keys <- function(ops, steps) {
  newest <- length(steps) + 1
  vapply(ops, function(op) {
    paste0("\x1f", op[["step"]] %||% newest, " ", op[["stored_as"]][1] %||% op$output)
  }, "")
}

# A parser that feeds only whole-column operations is not run again, so the table keeps its count of
# the rows that were `unparsed`. `unseen` has the counts of the table's first operations.
with_unparsed <- function(table, unseen) {
  at <- which(unseen > 0)
  at <- at[pluck_strings_cpp(table$ops[at], "type") == "text"]
  if (length(at) > 0) {
    table$unparsed <- replace(table[["unparsed"]] %||% double(length(table$ops)), at, unseen[at])
  }
  table
}

# The table with the whole-column operations that `wanted` needs, or all, replaced by their results.
# Those already in the context's `cache` are not computed again. Neighbouring operations of one type
# and step are computed together, since they share the sorting of the rows.
with_whole_columns <- function(table, steps = NULL, context = list(), wanted = NULL) {
  is_pending <- needs_whole_columns(table$ops)
  if (!any(is_pending)) {
    return(table)
  }
  if (!is.null(wanted)) is_pending <- is_pending & prune_ops(table$ops, wanted)$is_kept
  cache <- context$cache <- context$cache %||% new.env(parent = emptyenv())
  sorts <- vapply(table$ops, function(op) paste(op$type, op[["step"]]), "")
  run <- cumsum(sorts != c("", sorts[-length(sorts)]))
  for (number in unique(run[is_pending])) {
    at <- which(is_pending & run == number)
    ops <- table$ops[at]
    keys <- result_keys(ops, steps)
    is_new <- !keys %in% names(cache)
    if (any(is_new)) {
      before <- replace(table, "ops", list(table$ops[seq_len(at[[1]] - 1)]))
      read <- run_named(before, unique(unlist(lapply(ops[is_new], `[[`, "input"))))
      table <- with_unparsed(table, read$unseen)
      step <- if (!is.null(ops[[1]][["step"]])) steps[[ops[[1]]$step]]
      results <- op_types[[ops[[1]]$type]]$compute(ops[is_new], read$columns, step, context)
      list2env(rlang::set_names(results, keys[is_new]), cache)
    }
    table$columns[keys] <- mget(keys, cache)
    table$ops[at] <- Map(function(op, key) new_op("computed", key, op$output, op$kind), ops, keys)
    table$has_computed <- TRUE
  }
  table
}
