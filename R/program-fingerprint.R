# What a fit keeps in order to know its training rows again; R/program-training.R uses it.
#
#   n_rows, table, head
#               the number of rows, and hashes of all the inputs in order and of the first few rows
#   folds       for each step that has folds, each row's, as bytes
#   index       finds single rows; see index_rows()
#   reordered   for inputs that do not tell rows apart: hashes of the rows in any order, `without`
#               and `with` the outcome, and the `folds` in order of the rows' hashes with it
#   sequence    finds stretches of rows by their order; see take_sequence()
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
    sequence = if (!is.null(fingerprint$probes)) {
      take_sequence(columns[intersect(encoded, inputs)], n_rows)
    },
    reordered = if (is.null(index)) order_free_hashes(source, inputs, hashes$unordered, folds)
  )))
}

hash_head <- function(columns, rows) {
  rows <- utils::head(rows, 8)
  hash_rows(lapply(columns, vctrs::vec_slice, rows), length(rows))$ordered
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
  if (!is.null(fingerprint[["sequence"]])) {
    require_fields(
      fingerprint$sequence, "the fingerprint",
      columns = is_name_set, bytes = function(x) is.raw(x) && length(x) == fingerprint$n_rows
    )
  }
  probes <- fingerprint[["probes"]]
  if (!is.null(probes)) {
    kinds <- validate_ops(probes$ops, c(program$inputs, probes$outcome), program$steps)
    require_fields(
      probes, "the fingerprint",
      variance = is_finite_number,
      outputs = function(x) identical(unname(kinds[x]), rep("number", 4))
    )
  }
}
