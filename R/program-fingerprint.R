# What a fit keeps in order to know its training rows again; R/program-training.R uses it.
#
#   n_rows, table, head
#               the number of rows, and hashes of all the inputs in order and of the first few rows
#   folds       for each step that has folds, each row's, as bytes
#   index       finds single rows; see index_rows()
#   reordered   for inputs that do not tell rows apart: hashes of the rows in any order, `without`
#               and `with` the outcome, and the `folds` in order of the rows' hashes with it
#   probes      test whether codes fit an outcome suspiciously well; see take_probes()
#
# A fit from a database has only `n_rows` and `probes`. One that only has a `sample`, the least of
# its rows' hashes over some `columns`, can notice its rows but not place them.
take_fingerprint <- function(source, inputs, ops) {
  n_rows <- as.double(source$table$n_rows)
  fingerprint <- list(n_rows = n_rows, probes = take_probes(source, ops))
  if (!in_memory(source)) {
    return(without_nulls(fingerprint))
  }
  columns <- source$table$columns
  inputs <- inputs[source$table$kinds[inputs] != "other"]
  folds <- lapply(source$state$steps, function(step) {
    if (!is.null(step$folds)) as.raw(unclass(memory_folds(source, step$folds)))
  })
  hashes <- hash_rows(columns[inputs], n_rows)
  encoded <- prune_ops(ops, op_outputs(Filter(function(op) is_cross_fitted(list(op)), ops)))$inputs
  index <- index_rows(columns[inputs], n_rows, encoded, folds)
  others <- setdiff(content_columns(source), inputs)
  without_nulls(c(fingerprint, list(
    table = hashes$ordered, head = hash_head(columns[inputs], seq_len(n_rows)), folds = folds,
    index = index %||% if (length(others) > 0) {
      index_rows(columns[c(inputs, others)], n_rows, encoded, folds)
    },
    reordered = if (is.null(index)) order_free_hashes(source, inputs, hashes$unordered, folds)
  )))
}

hash_head <- function(columns, rows) {
  rows <- utils::head(rows, 8)
  hash_rows(lapply(columns, vctrs::vec_slice, rows), length(rows))$ordered
}

folds_at <- function(folds, rows) lapply(folds, function(fold) fold[rows])

# Each row's key, sorted, with its `folds`; or NULL if the columns do not tell rows apart. A key is
# the hash of a few `anchor` columns and the value of one `witness` column, so it outlives changes
# to the other columns, and the witness can still be found when it is rounded. `chance` is how
# likely a fresh row is to have one of the keys.
index_rows <- function(columns, n_rows, encoded, folds) {
  columns <- columns[
    utils::head(union(intersect(encoded, names(columns)), names(columns)), most_compared_columns)
  ]
  rates <- collision_rates(columns, n_rows)
  choice <- key_columns(columns, rates, encoded)
  # The fewest columns that should tell rows apart, and then more until they do.
  expected <- n_rows * prod(rates[choice$witness]) * cumprod(rates[choice$anchors])
  size <- min(which(expected < 1e-5), max(min(choice$n_steady, 4), 1), length(expected))
  repeat {
    index <- list(anchor = utils::head(choice$anchors, size), witness = choice$witness)
    keys <- row_keys(index, columns, n_rows)
    order <- order(keys$anchors, keys$witnesses, method = "radix")
    index <- c(without_nulls(index), take_rows(keys, order), list(folds = folds_at(folds, order)))
    ties <- key_ties(index)
    if (ties$mixed <= 0.001 || size >= length(expected)) break
    size <- min(2 * size, length(expected))
  }
  chance <- max(ties$chance, min(0.5 / n_rows, 10 * c(n_rows * prod(rates), expected)[[size + 1]]))
  if (ties$mixed <= 0.001 && chance <= most_chance) c(index, chance = chance)
}

# The `witness`, and the `anchors` in the order to take them. The `n_steady` first are not likely to
# be rounded, or to start again in a fresh table as a counter does.
key_columns <- function(columns, rates, encoded) {
  start <- lapply(columns, function(x) {
    if (!is_category(column_kinds_cpp(list(x)))) as.double(utils::head(x, 200))
  })
  is_number <- lengths(start) > 0
  is_fractional <- vapply(
    start, function(x) any(x != round(c(x, 0)[seq_along(x)]), na.rm = TRUE), TRUE
  )
  is_counter <- vapply(start, function(x) length(x) > 1 && isTRUE(all(diff(x) == 1)), TRUE)
  is_measure <- is_number & !is_counter & rates < 0.02
  witness <- if (any(is_measure)) names(which.min(rates[is_measure]))
  is_unsteady <- is_fractional | is_counter
  # No leak is left once the encoded column has changed, so that one always serves.
  is_first <- names(columns) %in% names(which.min(rates[names(columns) %in% encoded & !is_number]))
  anchors <- setdiff(names(columns)[order(!is_first, is_unsteady, rates)], witness)
  list(witness = witness, anchors = anchors, n_steady = sum(!is_unsteady[anchors]))
}

row_keys <- function(index, columns, n_rows) {
  hashes <- hash_rows(columns[index$anchor], n_rows, by_row = TRUE)
  witness <- index[["witness"]]
  list(
    anchors = hashes$high,
    witnesses = if (is.null(witness)) hashes$low else witnesses_cpp(as.double(columns[[witness]]))
  )
}

# The shares of the index's entries that have their neighbour's key: those in another fold, which
# are `mixed`, and all that are, by `chance`. Copies, which are in one fold, are not counted by that
# much.
key_ties <- function(index) {
  size <- length(index$anchors)
  tied <- which(
    index$anchors[-1] == index$anchors[-size] & index$witnesses[-1] == index$witnesses[-size]
  )
  differs <- Reduce(`|`, lapply(Filter(length, index$folds), function(x) {
    x[tied] != x[tied + 1]
  }), FALSE)
  is_copied <- length(tied) > most_chance * size && !any(differs) && any(lengths(index$folds) > 0)
  list(mixed = sum(differs) / size, chance = if (is_copied) 0 else min(
    2 * length(tied) / size, if (length(tied) <= most_chance * size) most_chance else 1
  ))
}

order_free_hashes <- function(source, inputs, unordered, folds) {
  table <- source$table
  outcome <- source_outcome(source)$column
  counts <- tabulate(first_equal_rows(table$columns[inputs], table$n_rows))
  counts <- counts[counts > 0]
  # A fresh table of a balanced design has the same rows too.
  is_telling <- length(counts) - max(tabulate(counts)) >= 20
  hashes <- if (isTRUE(table$kinds[outcome] != "other")) {
    hash_rows(table$columns[union(inputs, outcome)], table$n_rows, by_row = TRUE)
  }
  without_nulls(list(
    without = if (is_telling) unordered, outcome = if (!is.null(hashes)) outcome,
    with = hashes$unordered,
    folds = if (!is.null(hashes)) folds_at(folds, order(hashes$high, hashes$low, method = "radix"))
  ))
}

# In training, a small level's mean outcome strays from what fresh rows of that level would have.
# For the cross-fitted lookups with the most levels, `ops` give each row the mean that is `expected`
# of fresh rows and the `excess` of the training mean, after the outcome as a number, `y`.
take_probes <- function(source, ops) {
  outcome <- source_outcome(source)
  sizes <- vapply(ops, function(op) if (is.null(op$fold_values)) 0 else length(op$keys), 0)
  at <- which.max(sizes)
  # Later rows of the same groups rightly repeat their groups' outcomes.
  is_grouped <- any(vapply(source$state$steps, function(step) !is.null(step$folds$group), TRUE))
  if (is.null(outcome$type) || sizes[[at]] < max(30, source$table$n_rows / 200) || is_grouped) {
    return(NULL)
  }
  column <- ops[[at]]$input
  before <- prune_ops(ops[seq_len(at - 1)], column)$ops
  source$state$ops <- before
  summary <- source_levels(source, column, by_outcome = TRUE)[[1]]
  n <- sums_weight(summary$sums, outcome)
  strength <- prior_strength_cpp(summary$sums, list(measure = outcome_measure(outcome)))
  center <- sum(summary$sums[, 2]) / sum(n)
  expected <- shrunk_mean(n, summary$sums[, 2], center, strength, NULL)
  excess <- or_else(summary$sums[, 2] / n - expected, 0)
  is_numeric <- outcome$type == "numeric"
  variance <- (if (is_numeric) sum(summary$sums[, 3]) / sum(n) else center) - center^2
  if (sum(n * excess^2) / sum(n) < 0.02 * variance || is_cross_fitted(before)) {
    return(NULL)
  }
  y <- outcome_op(outcome)
  if (!is_numeric) y <- replace(y, c("kind", "values"), list("number", as.double(y$values == 2)))
  prefix <- unused_prefix("probe", c(names(source$table$kinds), op_outputs(ops)))
  list(
    outcome = source$table$kinds[outcome$column],
    outputs = c(
      y = paste0(prefix, outcome$column), expected = paste0(prefix, " expected"),
      excess = paste0(prefix, " excess"), level = paste0(prefix, " level")
    ),
    ops = c(prefixed_ops(
      c(source$state$outcome_ops, list(y[names(y) != "levels"])), prefix
    ), before, unname(Map(
      function(values, name) op_lookup(
        column, summary$levels, c(values, 0), output = paste0(prefix, " ", name)
      ),
      list(expected, excess, seq_along(n)), c("expected", "excess", "level")
    )))
  )
}

#' Make the copy of a fit for production
#'
#' A fit with out-of-fold values, as from [encode_target()], keeps about ten bytes for each training
#' row, by which it knows those rows again: a hash of a few columns, the value of one numeric
#' column, and the row's fold. `forget_training()` removes them. The copy is smaller, predicts a
#' little faster, and gives every row the full fit, so use it only to score new rows.
#'
#' Rows that predictions are computed from stay: those of neighbours, of outside tables, and the
#' last rows of each series. [write_recipe()] says when a fit holds any.
#'
#' @param x A fitted recipe, scorecard or model.
#' @return The fit, without its record of the training rows.
#' @family ways to ship a fit
#' @examples
#' rec <- fit_recipe(price ~ cut + carat, ggplot2::diamonds, encode_target())
#' c(object.size(rec), object.size(forget_training(rec)))
#' @export
forget_training <- function(x) {
  x <- as_fit(x, c("recipe", "scorecard", "model"))
  if (!is.null(x$program$fingerprint)) {
    x$program$fingerprint <- list(n_rows = x$program$fingerprint$n_rows, is_forgotten = TRUE)
  }
  if (!is.null(x[["recipe"]])) x$recipe <- forget_training(x$recipe)
  x
}

validate_fingerprint <- function(program) {
  fingerprint <- program$fingerprint
  are_folds <- function(size) {
    function(x) {
      counts <- vapply(program$steps, function(step) if (is.null(step$folds)) 0 else size, 0)
      identical(as.double(lengths(x)), counts) && all(vapply(Filter(length, x), is.raw, TRUE))
    }
  }
  require_fields(
    fingerprint, "the fingerprint",
    n_rows = is_count(1), table = optional(is_finite_number), head = optional(is_finite_number),
    folds = optional(are_folds(fingerprint$n_rows)), columns = optional(is_name_set),
    sample = optional(is_ascending), is_forgotten = optional(isTRUE)
  )
  is_keys <- function(x) is.integer(x) && length(x) == fingerprint$n_rows
  if (!is.null(fingerprint[["index"]])) {
    require_fields(
      fingerprint$index, "the index of training rows",
      anchor = is_name_set, witness = optional(is_name), anchors = is_keys, witnesses = is_keys,
      folds = are_folds(fingerprint$n_rows), chance = is_share
    )
  }
  if (!is.null(fingerprint[["reordered"]])) {
    require_fields(
      fingerprint$reordered, "the fingerprint",
      without = optional(is_finite_number), with = optional(is_finite_number),
      outcome = optional(is_name), folds = optional(are_folds(fingerprint$n_rows))
    )
  }
  probes <- fingerprint[["probes"]]
  if (!is.null(probes)) {
    kinds <- validate_ops(probes$ops, c(program$inputs, probes$outcome), program$steps)
    require_fields(
      probes, "the fingerprint", outputs = function(x) identical(unname(kinds[x]), rep("number", 4))
    )
  }
}
