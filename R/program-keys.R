# A key for each training row: the hash of a few `anchor` columns, and the value of one `witness`
# column. It outlives changes to the other columns, and the witness is still found when rounded.

# The keys, sorted, with their `folds` and the `chance` that a fresh row has one of them; or NULL if
# the columns do not tell rows apart.
index_rows <- function(columns, n_rows, encoded, folds) {
  names <- union(intersect(encoded, names(columns)), names(columns))
  columns <- columns[utils::head(names, most_compared_columns)]
  choice <- key_columns(columns, n_rows, encoded)
  # The fewest columns that should tell rows apart, and then more until they do.
  expected <- n_rows * prod(choice$rates[choice$witness]) * cumprod(
    c(1, choice$rates[choice$anchors])
  )
  most <- length(choice$anchors)
  if (-expm1(-expected[[most + 1]]) > 1.5 * most_chance) {
    return(NULL)
  }
  size <- min(which(expected[-1] < 1e-5), max(min(choice$n_steady, 4), 1), most)
  grown <- function(size) min(max(2 * size, 1), most)
  while (size < most && -expm1(-expected[[size + 1]]) >= 1e-3) size <- grown(size)
  repeat {
    index <- list(anchor = utils::head(choice$anchors, size), witness = choice$witness)
    keys <- sort_keys_cpp(row_keys(index, columns, n_rows), thread_count())
    index <- c(
      without_nulls(index), keys[c("anchors", "witnesses")],
      list(folds = folds_at(folds, keys$rows))
    )
    ties <- key_ties(index)
    chance <- max(ties$chance, -expm1(-expected[[size + 1]]))
    if ((ties$mixed <= 0.001 && chance < 1e-3) || size >= most) break
    size <- grown(size)
  }
  if (ties$mixed <= 0.001 && chance <= 1.5 * most_chance) c(index, chance = chance)
}

# The `witness`, the `anchors` in the order to take them, and the `rates` at which their values
# coincide. The `n_steady` first are not likely to be rounded, or to start again as a counter does.
key_columns <- function(columns, n_rows, encoded) {
  start <- lapply(columns, function(x) {
    if (is_category(column_kinds_cpp(list(x)))) double() else as.double(utils::head(x, 200))
  })
  is_number <- lengths(start) > 0
  is_fractional <- vapply(start, function(x) any(x != round(x), na.rm = TRUE), TRUE)
  is_counter <- vapply(start, function(x) length(x) > 1 && isTRUE(all(diff(x) == 1)), TRUE)
  rates <- collision_rates(columns, n_rows)
  # Distinct names or whole numbers may all come again in a fresh table.
  rates[!is_fractional] <- pmax(rates[!is_fractional], 1 / n_rows)
  is_measure <- is_number & !is_counter & rates < 0.02
  witness <- if (any(is_measure)) names(which.min(rates[is_measure]))
  is_unsteady <- is_fractional | is_counter
  # No leak is left once the encoded column has changed, so that one always serves.
  is_first <- names(columns) %in% names(which.min(rates[names(columns) %in% encoded & !is_number]))
  anchors <- setdiff(names(columns)[order(!is_first, is_unsteady, rates)], witness)
  list(witness = witness, anchors = anchors, rates = rates, n_steady = sum(!is_unsteady[anchors]))
}

row_keys <- function(index, columns, n_rows) {
  hashes <- hash_rows(columns[index$anchor], n_rows, by_row = TRUE)
  witness <- index[["witness"]]
  list(
    anchors = hashes$high,
    witnesses = if (is.null(witness)) {
      hashes$low
    } else {
      witnesses_cpp(as.double(columns[[witness]]))
    }
  )
}

# Of the index's entries, the share that have their neighbour's key but another fold, which are
# `mixed`; and what the ties say of the `chance` of a match. Many ties within folds are copies.
key_ties <- function(index) {
  size <- length(index$anchors)
  tied <- which(index$anchors == data.table::shift(index$anchors, -1))
  tied <- tied[index$witnesses[tied] == index$witnesses[tied + 1L]]
  differs <- lapply(Filter(length, index$folds), function(x) x[tied] != x[tied + 1])
  mixed <- sum(Reduce(`|`, differs, FALSE)) / size
  share <- length(tied) / size
  chance <- if (share <= most_chance) {
    min(2 * share, most_chance)
  } else if (mixed == 0 && length(differs) > 0) {
    0
  } else {
    1
  }
  list(mixed = mixed, chance = chance)
}

folds_at <- function(folds, rows) lapply(folds, function(fold) fold[rows])
