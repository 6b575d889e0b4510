# Training codes that differ row by row, and so cannot be stored by fold. They are computed again
# from the training table whenever they are needed.

# What an operation needs to do that, or NULL if the step's options do not call for it.
row_scheme <- function(source, options) {
  is_by_row <- options$scheme %in% c("ordered", "leave_one_out") || options$noise > 0 ||
    (options$scheme == "none" && !options$smooth_new)
  if (!is_by_row) {
    return(NULL)
  }
  loses_weights <- source$is_weighted && is.null(source$weights_column)
  if (is.null(source$columns) || isTRUE(source$is_card) || loses_weights) {
    stop_prepline("argument", c(
      "These options of {.fn encode_target} work row by row, so they need a recipe on a data frame,
       with any weights as a column.",
      i = "Use the default scheme, without {.arg noise}."
    ))
  }
  c(
    options[c("scheme", "shuffle", "noise", "seed", "sigmoid")],
    list(
      weights = source$weights_column,
      outcome = c(source$outcome_ops, list(outcome_op(source$outcome)))
    )
  )
}

# The training `table`, with each such operation replaced by a column of its codes. `data` has the
# outcome and the weights.
with_row_codes <- function(table, data) {
  for (i in which(lengths(lapply(table$ops, `[[`, "by_row")) > 0)) {
    op <- table$ops[[i]]
    run <- function(last) {
      ops <- c(table$ops[seq_len(i - 1)], list(last))
      run_ops(replace(table, "ops", list(ops)), last$output)$columns[[1]]
    }
    rule <- op$by_row
    codes <- if (rule$scheme == "folds") {
      run(op)
    } else {
      row_codes(run(op_lookup(op$input, op$keys, seq_along(op$values))), data, rule)
    }
    name <- unused_label("codes", c(names(table$columns), pluck_all(table$ops, "output", "")))
    draws <- 2 * seeded_uniform_cpp(table$n_rows, rule$stream) - 1
    table$columns[[name]] <- codes + rule$noise * draws
    table$ops[[i]] <- op_expression(op$output, tree_column(name))
  }
  table
}

row_codes <- function(level, data, rule) {
  last <- rule$outcome[[length(rule$outcome)]]
  check_has_columns(names(data), c(last$input, rule$weights), "newdata")
  size <- length(level)
  y <- run_column(as_columns(data, last$input), rule$outcome, last$input)
  class <- if (nlevels(y) == 2) 2 else rule$result
  y <- if (is.factor(y)) as.integer(y) == class else y + last$center
  weights <- if (is.null(rule$weights)) 1 else as_weights(.subset2(data, rule$weights), size)
  w <- weights * !is.na(y)
  wy <- w * or_else(y, 0)
  order <- if (rule$shuffle) order(seeded_uniform_cpp(size, rule$seed)) else seq_len(size)
  sum_before <- function(x) c(0, cumsum(x[-length(x)]))
  others <- function(x) {
    switch(rule$scheme,
      none = stats::ave(x, level, FUN = sum),
      leave_one_out = stats::ave(x, level, FUN = sum) - x,
      ordered = stats::ave(x[order], level[order], FUN = sum_before)[order(order)]
    )
  }
  shrunk_mean(others(w), others(wy), rule$prior, rule$strength, rule$sigmoid)
}
