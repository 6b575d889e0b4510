# Knowing the training table again, so that its rows get out-of-fold values.

sampled_rows <- 256

fewest_matches <- 10

# A hash of the `inputs`, and a sample of row hashes if rows are distinct enough for a match to mean
# something. Where the inputs alone are not, the rest of the table may tell rows apart.
take_fingerprint <- function(table, inputs) {
  n_rows <- as.double(table$n_rows)
  columns <- table$columns
  if (is.null(columns)) {
    return(list(n_rows = n_rows))
  }
  hashes <- hash_rows(columns, n_rows, inputs)
  fingerprint <- list(n_rows = n_rows, table = hashes$table)
  readable <- names(which(table$kinds != "other"))
  sampled <- inputs
  if (chance_of_match(hashes) > 0.2 && length(readable) > length(inputs)) {
    sampled <- readable
    hashes <- hash_rows(columns, n_rows, sampled)
  }
  c(fingerprint, if (chance_of_match(hashes) <= 0.2) list(columns = sampled, sample = hashes$least))
}

hash_rows <- function(columns, n_rows, names) {
  hash_rows_cpp(bound_table(columns, n_rows), names, sampled_rows)
}

# Good and Turing's estimate of the chance that a fresh row equals one of the table's.
chance_of_match <- function(hashes) 1 - sum(hashes$copies == 1) / sum(hashes$copies)

# Each step's fold numbers if these are the training rows, otherwise NULL.
training_folds <- function(program, newdata, inputs, n_rows, training) {
  fingerprint <- program$fingerprint
  if (is.null(fingerprint) || isFALSE(training)) {
    return(NULL)
  }
  may_match <- n_rows == fingerprint$n_rows || n_rows >= fewest_matches
  hashes <- if (may_match) hash_rows(inputs, n_rows, names(inputs))
  is_same <- n_rows == fingerprint$n_rows && identical(hashes$table, fingerprint$table)
  if (is.null(training)) {
    if (is.null(fingerprint$table) && n_rows == fingerprint$n_rows) stop_unknown_training()
    if (!is_same) {
      if (may_match) check_not_training_part(fingerprint, newdata, n_rows, names(inputs), hashes)
      return(NULL)
    }
    inform_prepline("training", c(
      "These are the training rows, so they get out-of-fold codes.",
      i = "Set {.code training = FALSE} for the full fit, or {.code TRUE} to hide this message."
    ))
  } else if (!is_same && length(steps_needing_order(program)) > 0) {
    stop_prepline("training", c(
      "{.code training = TRUE} needs the training table itself, with its rows in the same order.",
      i = "To fold any of its rows, fit with a fold column: {.code folds = \"name\"}."
    ))
  }
  lapply(program$steps, function(step) {
    if (!is.null(step$folds)) folds_in(newdata, step$folds, n_rows)
  })
}

# The steps whose training values depend on the order of the rows, and not only on their contents.
steps_needing_order <- function(program) {
  by_row <- unlist(lapply(program$ops, function(op) if (!is.null(op$by_row)) op$step))
  is_dealt <- function(step) !is.null(step$folds) && !folds_follow_rows(step$folds)
  program$steps[vapply(program$steps, is_dealt, TRUE) | seq_along(program$steps) %in% by_row]
}

is_training_table <- function(program, data) {
  fingerprint <- program$fingerprint
  if (is.null(fingerprint) || nrow(data) != fingerprint$n_rows) {
    return(FALSE)
  }
  inputs <- conform_columns(data, program$inputs, "data", parsed_inputs(program))
  identical(hash_rows(inputs, nrow(data), names(inputs))$table, fingerprint$table)
}

folds_in <- function(newdata, plan, n_rows) {
  column <- plan$column %||% plan$group
  if (!all(column %in% names(newdata))) {
    stop_prepline("absent", column = column, c(
      "Out-of-fold codes need the column {.var {column}}, which {.arg newdata} lacks.",
      i = "Add it, or set {.code training = FALSE} if no model will be trained on the result."
    ))
  }
  assign_folds(plan, as_columns(newdata, column), n_rows)
}

check_not_training_part <- function(fingerprint, newdata, n_rows, inputs, hashes) {
  columns <- fingerprint$columns
  if (is.null(columns) || !all(columns %in% names(newdata))) {
    return(invisible())
  }
  if (!identical(columns, inputs)) {
    given <- as_columns(newdata, columns)
    hashes <- if (all(column_kinds(given) != "other")) hash_rows(given, n_rows, columns)
  }
  # We kept only the smallest training hashes. A larger hash may still be a training row's, so
  # compare only the new hashes within that range.
  sample <- fingerprint$sample
  judged <- hashes$least[hashes$least <= max(sample) | length(sample) < sampled_rows]
  matches <- sum(judged %in% sample)
  if (matches >= fewest_matches && matches >= 0.95 * length(judged)) {
    stop_prepline("training", c(
      "{.arg newdata} looks like the training table, reordered, trimmed or slightly changed.",
      i = "To train a model, predict on the unchanged table, which gets out-of-fold codes, and
           reorder or trim the result.",
      i = "For the full fit, whose codes hold these rows' own outcomes, set
           {.code training = FALSE}."
    ))
  }
}

stop_unknown_training <- function() {
  stop_prepline("training", c(
    "A table in or from a database cannot be recognised as the training table.",
    i = "Set {.code training = TRUE} for the training rows, which need out-of-fold codes, or
         {.code training = FALSE} for other rows."
  ))
}
