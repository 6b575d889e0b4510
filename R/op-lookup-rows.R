# Training values of a lookup that differ row by row, and so cannot be stored by fold. They are
# computed again from the training table whenever they are needed.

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
    name <- unused_label("codes", c(names(table$columns), op_outputs(table$ops)))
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
  weights <- if (is.null(rule$weights)) 1 else plain_weights(.subset2(data, rule$weights))
  if (!is.null(rule$weights)) weights <- row_scheme_weights(weights, rule)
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

# Sampling weights, and any that average below 1, count as they did in the fit: averaging 1.
row_scheme_weights <- function(weights, rule) {
  as_weights(weights, length(weights))
  average <- sum(weights) / sum(weights > 0)
  if (isTRUE(rule$is_sampling) || average < 1) weights / average else weights
}

# A level's mean, from its weight `n` and `total`, pulled towards `prior`.
shrunk_mean <- function(n, total, prior, strength, sigmoid) {
  trust <- if (is.null(sigmoid)) {
    n / (n + strength)
  } else {
    stats::plogis((n - sigmoid[[1]]) / sigmoid[[2]])
  }
  means <- trust * (total / n) + (1 - trust) * prior
  replace(means, n <= 0, prior)
}

is_sigmoid <- function(x) is.numeric(x) && length(x) == 2 && all(is.finite(x)) && x[[2]] > 0

is_row_scheme <- function(x) {
  require_fields(
    x, "a row scheme",
    scheme = one_of("folds", "ordered", "leave_one_out", "none"), shuffle = rlang::is_bool,
    noise = is_finite_number, seed = is_finite_number, result = is_finite_number,
    stream = is_finite_number,
    prior = is_finite_number, strength = is.numeric, sigmoid = optional(is_sigmoid),
    weights = optional(is_name), outcome = function(x) rlang::is_bare_list(x) && length(x) > 0
  )
  TRUE
}
