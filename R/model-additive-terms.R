# The terms of an additive model, from summaries of their columns. A term has a value at each of its
# nodes, whose weights are `n`, and a prior; see smooth_prior(). Its `type` says how the `input`
# leads to a node:
#
#   curve   straight lines between `knots`; then a node for each `special` value, and for missing
#   steps   a node for each interval between `cuts`, each `special` value, and missing
#   levels  the node in `key_nodes` for each of the `keys`; the last two nodes are for rare or
#           unseen levels, and for missing
#   pair    a node for each pair of nodes of its two `axes`

most_ordered_levels <- 60

# Numbers with up to this many values may have an effect for each, as days and tariffs do.
most_single_values <- 4000

# The slope between closer knots could overflow.
least_knot_gap <- 1e-200

# Narrow ranges that reach further into the tails than the middle.
additive_probabilities <- sort(c(1:99 / 100, 0.002, 0.005, 0.995, 0.998))

# Puts ordered weights into about `size` groups of like weight. A heavy one is a group of its own,
# and does not use up the others' share.
even_groups <- function(n, size) {
  if (length(n) <= size) {
    return(seq_along(n))
  }
  most <- sum(n) / size
  for (round in 1:8) most <- max(
    sum(n[n < most]), min(n[n > 0], sum(n))
  ) / max(size - sum(n >= most), 1)
  capped <- pmin(n / most, 1)
  is_heavy <- n >= most
  band <- floor(cumsum(capped) - capped / 2 + 1e-9)
  cumsum(c(TRUE, diff(band) > 0 | is_heavy[-1] | is_heavy[-length(n)]))
}

prebin_middles <- function(prebins) prebins$lower / 2 + prebins$upper / 2

# `prebins` are from finite_prebins().
curve_term <- function(input, prebins, n_knots, has_spikes) {
  n <- prebins$sums[, 1]
  x <- prebin_middles(prebins)
  is_single <- prebins$lower == prebins$upper
  is_discrete <- length(n) <= n_knots && all(is_single, diff(x) > least_knot_gap)
  is_special <- has_spikes & !is_discrete & is_single & n >= max(0.05 * sum(n), 10)
  knots <- if (is_discrete) x else choose_knots(prebins, n_knots)
  if (length(knots) == 0) knots <- 0
  nearest <- findInterval(x, knots[-1] / 2 + knots[-length(knots)] / 2) + 1L
  # Infinite values have their own effects or, where no value may, those of the ends.
  apart <- prebins$apart[, 1]
  is_special <- c(has_spikes && apart[[1]] > 0, is_special, has_spikes && apart[[2]] > 0)
  special <- c(-Inf, x, Inf)[is_special]
  nodes <- replace(c(1L, nearest, length(knots)), is_special, length(knots) + seq_along(special))
  places <- c(knots, special)
  weights <- c(sum_by_group(cbind(c(apart[[1]], n, apart[[2]])), nodes, length(places)), apart[[3]])
  is_spike <- c(rep(is_discrete && has_spikes, length(knots)), rep(TRUE, length(special)))
  c(
    list(type = "curve", input = input, knots = knots, special = special, n = weights),
    list(is_discrete = is_discrete, ends_at_infinity = !has_spikes & apart[1:2] > 0),
    smooth_prior(places, weights, is_spike)
  )
}

choose_knots <- function(prebins, size) {
  n <- prebins$sums[, 1]
  ends <- which(!duplicated(even_groups(n, size - 3), fromLast = TRUE))
  # Without these, an outlier would set the slope of a whole tail.
  beyond <- cumsum(n) / sum(n)
  tails <- c(which.max(beyond >= 0.01), which.max(beyond >= 0.99))
  knots <- c(prebins$lower[[1]], prebins$upper[sort(c(ends, tails))])
  knots[c(TRUE, diff(knots) > least_knot_gap)]
}

# An effect for each value of a number whose values repeat, beside its curve; or NULL.
values_term <- function(input, prebins) {
  n <- prebins$sums[, 1]
  if (all(prebins$lower == prebins$upper) && length(n) <= sum(n) / 10) {
    fields <- list(type = "steps", input = input, cuts = double(), special = prebins$lower)
    apart <- prebins$apart[, 1]
    c(fields, list(n = c(sum(apart[1:2]), n, apart[[3]])), independent_prior("value"))
  }
}

# `kept` are the positions among `keys` of the levels that have nodes, whose weights are the first
# in `n`. The first `n_ordered` of them have an order.
levels_term <- function(input, keys, kept, n, n_ordered) {
  sorted <- order(enc2utf8(keys), method = "radix")
  is_ordered <- n_ordered %in% 2:most_ordered_levels
  c(
    list(type = "levels", input = input, keys = keys[sorted], labels = keys[kept], n = n),
    list(key_nodes = match(sorted, kept, nomatch = length(kept) + 1L), is_ordered = is_ordered),
    if (is_ordered) smooth_prior(seq_len(n_ordered), n, !logical(n_ordered)),
    if (!is_ordered) independent_prior("level")
  )
}

# A curve along all the `levels` of an ordered category, whether or not rows have them. Where they
# are many, neighbours share a node. The last of the weights `n` is for missing.
ordered_term <- function(input, levels, n) {
  nodes <- seq_along(levels)
  if (length(levels) > most_ordered_levels) {
    nodes <- even_groups(n[nodes], most_ordered_levels / 2 - 1)
  }
  size <- max(nodes)
  weights <- c(sum_by_group(cbind(n[seq_along(levels)]), nodes), 0, n[[length(n)]])
  term <- levels_term(input, levels, which(!duplicated(nodes)), weights, size)
  term$key_nodes <- nodes[match(term$keys, levels)]
  last <- levels[!duplicated(nodes, fromLast = TRUE)]
  term$labels <- ifelse(term$labels == last, last, paste(term$labels, "to", last))
  term
}

has_contrast <- function(term) !is.null(term) && sum(term$n > 0) > 1

# Operations that give each row the term's value, from the `values` of its nodes.
term_ops <- function(term, values, output) {
  size <- length(values)
  switch(term$type,
    steps = list(op_cut(term$input, term$cuts, values, special = term$special, output = output)),
    levels = {
      values <- values[c(term$key_nodes, size, size - 1)]
      list(op_lookup(term$input, term$keys, values, output = output))
    },
    curve = {
      along <- seq_along(term$knots)
      apart <- paste(output, "apart")
      list(
        op_cut(term$input, double(), c(NA, values[-along]), special = term$special, output = apart),
        op_interpolate(term$input, term$knots, values[along], output),
        op_formula(output, quote(coalesce(apart, along)), apart = apart, along = output)
      )
    },
    pair = pair_ops(term, values, output)
  )
}

# Operations that give each row's node as `outputs`: a factor, or for a curve a position.
node_ops <- function(terms, outputs) {
  ops <- Map(function(term, output) {
    ops <- term_ops(term, as.double(seq_along(term$n)), output)
    if (term$type == "curve") {
      return(ops)
    }
    levels <- as.character(seq_along(term$n))
    fields <- list(kind = "factor", levels = levels, values = as.integer(ops[[1]]$values))
    list(replace(ops[[1]], names(fields), fields))
  }, terms, outputs)
  as.list(unlist(ops, recursive = FALSE, use.names = FALSE))
}

# The terms with the positions of their `rows`, from what node_ops() gave.
with_term_rows <- function(terms, columns) {
  Map(function(term, rows) {
    # Rounding can leave a position just short of the first knot.
    if (is.double(rows) && min(rows) < 1) rows <- pmax(rows, 1)
    term$rows <- if (is.factor(rows) || isTRUE(term$is_discrete)) as.integer(rows) else rows
    term
  }, terms, columns)
}
