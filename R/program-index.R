# Finding single rows in the index of training rows; index_rows() says what that holds. A fresh row
# may have a training row's key by chance, so matches count only where there are too many for that.
find_indexed <- function(index, columns, n_rows, is_declared) {
  names <- c(index$anchor, index[["witness"]])
  if (is.null(index) || !are_hashable(columns, names)) {
    return(NULL)
  }
  columns <- columns[names]
  if (any(is_category(column_kinds_cpp(columns[index[["witness"]]])))) {
    return(NULL)
  }
  rows <- if (!is_declared) scouted_rows(n_rows, length(index$anchors))
  if (!is.null(rows)) {
    scouted <- match_keys(index, as.list(take_rows(columns, rows)), length(rows))
    if (length(scouted$exact$row) == 0 && is.null(scouted$rounded)) {
      return(NULL)
    }
  }
  place_matches(index, match_keys(index, columns, n_rows), n_rows, is_declared)
}

# A long table is searched in full only if some of these rows match: its ends, and enough evenly
# spread rows to meet thirty training rows if it held them all. NULL stands for every row.
scouted_rows <- function(n_rows, n_trained) {
  size <- max(3000, 30 * n_rows / n_trained)
  if (n_rows > max(80000, 10 * size)) {
    unique(c(1:200, round(seq(1, n_rows, length.out = size)), n_rows - 199:0))
  }
}

match_keys <- function(index, columns, n_rows) {
  keys <- row_keys(index, columns, n_rows)
  exact <- find_keys(index, keys)
  rounded <- if (!is.null(index[["witness"]]) && n_rows - length(exact$row) >= 5) {
    find_rounded(index, keys$anchors, as.double(columns[[index$witness]]), exact$row)
  }
  list(exact = exact, rounded = rounded)
}

place_matches <- function(index, matches, n_rows, is_declared) {
  exact <- matches$exact
  rounded <- matches$rounded
  if (identical(rounded, "unplaced")) {
    return(list(cause = "unplaced"))
  }
  if (length(exact$row) + length(rounded$row) == 0) {
    return(NULL)
  }
  n_distinct <- sum(!duplicated(exact$first))
  size <- n_rows - length(exact$row) + n_distinct
  is_telling <- is_beyond_chance(n_distinct, size, 1.5 * index$chance, 0.001)
  if (is_declared || is_telling || length(rounded$row) > 0) {
    # Rows with one key take its entries in turn, so that the whole table gets just what it had.
    entry <- exact$first + (data.table::rowid(exact$first) - 1L) %% exact$count
    list(rows = c(exact$row, rounded$row), folds = folds_at(index$folds, c(entry, rounded$first)))
  }
}

find_keys <- function(index, keys) run_ops(index, keys, find_rows_cpp)

is_beyond_chance <- function(matches, size, chance, level) {
  stats::pbinom(matches - 1, size, chance, lower.tail = FALSE) < level
}

# The rows, other than those `found`, whose witness is a training row's, rounded; or "unplaced" if
# it was rounded too far to say whose. Chance is measured by looking just beside each rounded value.
find_rounded <- function(index, anchors, values, found) {
  near <- function(rows, shift = 0) {
    reach <- rounding_reach(values[rows])
    center <- values[rows] + shift * reach
    keys <- list(
      anchors = anchors[rows], witnesses = witnesses_cpp(center - reach),
      highest = witnesses_cpp(center + reach)
    )
    matched <- find_keys(index, keys)
    replace(matched, "row", list(rows[matched$row]))
  }
  candidates <- function(rows) {
    rows <- setdiff(rows, found)
    rows[which(rounding_reach(values[rows]) > 0)]
  }
  size <- length(values)
  sample <- candidates(unique(round(seq(1, size, length.out = min(size, 2000)))))
  # Rows with one key would count one coincidence many times.
  keys <- new_data_frame(list(anchor = anchors[sample], value = values[sample]))
  sample <- sample[vctrs::vec_unique_loc(keys)]
  if (length(sample) < 5) {
    return(NULL)
  }
  matches <- length(near(sample)$row)
  if (matches < 5) {
    return(NULL)
  }
  beside <- length(near(sample, -2.2)$row) + length(near(sample, 2.2)$row)
  chance <- (beside + 2 * sqrt(beside) + 2) / (2 * length(sample))
  if (chance >= 0.9 || !is_beyond_chance(matches, length(sample), chance, 1e-7)) {
    return(NULL)
  }
  if (chance > most_chance && beside > 0) {
    return(if (matches == length(sample)) "unplaced")
  }
  near(candidates(seq_len(size)))
}

# Half a unit in each number's last digit, which is as far as rounding can have moved it, but never
# less than in the seventh. A number that ends in zeros by chance is given no more than its fellows.
rounding_reach <- function(x) {
  digits <- rep(7, length(x))
  for (k in 6:1) digits[which(abs(signif(x, k) - x) <= 1e-7 * abs(x))] <- k
  place <- floor(log10(abs(x)) + 1e-9)
  unit <- 10^(place - digits + 1)
  is_short <- digits < 7 & is.finite(place)
  usual <- function(values) stats::quantile(values[is_short], 0.5, names = FALSE, type = 1)
  # Rounded either to the usual decimal place, or to the usual number of digits.
  reach <- pmin(unit, pmax(usual(unit), 10^(place - usual(digits) + 1))) / 2 * (1 + 1e-6)
  reach[x %in% 0] <- usual(unit) / 2
  reach <- pmax(or_else(replace(reach, !is_short & !x %in% 0, 0), 0), 5e-7 * abs(x))
  replace(reach, !is.finite(reach), 0)
}
