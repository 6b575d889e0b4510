# Finding stretches of training rows that are still in their order. This needs only the encoded
# columns, so it works where single rows cannot be told apart, or where the other columns changed.

run_length <- 8

# Seven bits of each row's hash, so that any eight rows' bytes read as a finite double.
row_bytes <- function(columns, n_rows) {
  as.raw(bitwAnd(hash_rows(columns, n_rows, by_row = TRUE)$high, 127L))
}

as_run_keys <- function(bytes) readBin(bytes, "double", length(bytes) %/% run_length)

# A key for the run that starts at each row.
run_keys <- function(bytes) {
  starts <- seq_len(max(length(bytes) - run_length + 1, 0))
  as_run_keys(bytes[rep(starts, each = run_length) + seq_len(run_length) - 1L])
}

# The rows' `bytes`, or NULL if a fresh table could have the same order: one that is sorted, that
# cycles through its levels, or that lists each once.
take_sequence <- function(columns, n_rows) {
  bytes <- row_bytes(columns, n_rows)
  start <- utils::head(bytes, 50000)
  is_shuffled <- mean(duplicated(run_keys(start))) < 0.01 &&
    mean(start[-1] == start[-length(start)]) < 0.2 &&
    mean(first_equal_rows(columns, n_rows) != seq_len(n_rows)) > 0.2
  if (isTRUE(is_shuffled)) list(columns = names(columns), bytes = bytes)
}

find_runs <- function(fingerprint, columns, n_rows) {
  known <- fingerprint[["sequence"]]
  if (is.null(known) || n_rows < 2 * run_length || !are_hashable(columns, known$columns)) {
    return(NULL)
  }
  columns <- columns[known$columns]
  blocks <- as_run_keys(known$bytes)
  if (n_rows > 5000) {
    rows <- rep(floor(seq(0, n_rows - 32, length.out = 100)), each = 32) + 1:32
    if (!any(blocks %in% run_keys(row_bytes(as.list(take_rows(columns, rows)), length(rows))))) {
      return(NULL)
    }
  }
  bytes <- row_bytes(columns, n_rows)
  block <- match(run_keys(bytes), blocks)
  starts <- which(block + 1L == block[seq_along(block) + run_length])
  # Two blocks in a row vouch for themselves, and for the rows beside them that agree.
  reach <- seq(1 - run_length, 3 * run_length - 2)
  is_inside <- rep(reach >= 0 & reach < 2 * run_length, length(starts))
  rows <- rep(starts, each = length(reach)) + reach
  trained <- rep((block[starts] - 1) * run_length + 1, each = length(reach)) + reach
  kept <- which(rows >= 1 & rows <= n_rows & trained >= 1 & trained <= length(known$bytes))
  kept <- kept[bytes[rows[kept]] == known$bytes[trained[kept]]]
  kept <- kept[order(!is_inside[kept])]
  kept <- kept[!duplicated(rows[kept])]
  if (length(kept) > 0) list(rows = rows[kept], folds = folds_at(fingerprint$folds, trained[kept]))
}
