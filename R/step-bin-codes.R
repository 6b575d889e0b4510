# Codes: values that stand for something, as -9 for "no file", and are no point on a column's scale.
# They are found in the pre-bins that the search for cuts needs anyway.

code_p_value <- 0.001
least_code_share <- 0.002

# The candidate cuts' `probabilities`, and enough beyond them for a rare code to be a pre-bin.
with_tail_probabilities <- function(probabilities) {
  tail <- least_code_share * 1:4
  tail <- tail[tail < min(probabilities, 1) & length(probabilities) > 0]
  c(tail, probabilities, 1 - rev(tail))
}

# Each column's special values. An edited column is not searched, and keeps those that it had.
special_by_column <- function(source, columns, options) {
  special <- values_by_column(options$special, source, columns, "special")
  for (i in which(columns %in% names(options$placements))) {
    special[[i]] <- options$placements[[columns[[i]]]]$special
  }
  special
}

# A list of pre-bins, with their `codes` set apart. Tables use the same codes throughout, so one
# that is declared or found in some column is also a code wherever else it lies outside the range.
with_codes <- function(prebins, outcome, options) {
  may_have_codes <- function(x) length(x$lower) > 2 && !isTRUE(x$is_derived)
  at <- which(isTRUE(options$find_codes) & vapply(prebins, may_have_codes, TRUE))
  runs <- lapply(prebins[at], outlying_runs, outcome)
  codes <- function(runs, field) unlist(lapply(runs, `[[`, field))
  declared <- Filter(is.numeric, c(as.list(options$special), options$kept_codes))
  known <- unlist(c(lapply(runs, codes, "codes"), declared))
  prebins[at] <- Map(function(prebins, runs) {
    groups <- candidate_groups(prebins, outcome, options$candidates)
    values <- codes(runs, "values")
    set_apart(prebins, if (any(values %in% known)) sort(intersect(values, known)), groups)
  }, prebins[at], runs)
  prebins
}

# The pre-bins of each tail form one group, since its further quantiles are no candidate cuts.
candidate_groups <- function(prebins, outcome, candidates) {
  n <- sums_weight(pool_folds(prebins$sums, outcome), outcome)
  if (length(n) <= candidates + 1 && all(prebins$lower == prebins$upper)) {
    return(seq_along(n))
  }
  pivots <- findInterval(c(1, candidates) / (candidates + 1) * sum(n) * (1 - 1e-13), cumsum(n),
    left.open = TRUE
  ) + 1L
  pmin.int(pmax.int(seq_along(n), pivots[[1]] - 1L), pivots[[2]] + 1L)
}

# The pre-bins with the `codes` among the special values, and the others joined in their `groups`.
set_apart <- function(prebins, codes, groups) {
  if (length(codes) == 0 && !anyDuplicated(groups)) {
    return(prebins)
  }
  is_code <- prebins$lower %in% codes
  special <- c(codes, prebins$special)
  apart <- rbind(prebins$sums[is_code, , drop = FALSE], prebins$apart)
  groups <- groups[!is_code]
  is_first <- !duplicated(groups)
  prebins$lower <- prebins$lower[!is_code][is_first]
  prebins$upper <- prebins$upper[!is_code][c(is_first[-1], TRUE)]
  prebins$sums <- sum_by_group(prebins$sums[!is_code, , drop = FALSE], cumsum(is_first))
  if (length(codes) > 0) {
    prebins$apart <- apart[c(order(special), nrow(apart)), , drop = FALSE]
    prebins$special <- sort(special)
    prebins$codes <- codes
  }
  prebins
}

# For each end of a column, the `values` that lie outside the rest, and those that are `codes`.
outlying_runs <- function(prebins, outcome) {
  sums <- evidence_sums(pool_folds(prebins$sums, outcome), outcome)
  n <- sums_weight(sums, outcome)
  rows <- which(prebins$upper > -Inf & prebins$lower < Inf)
  low <- outlying_run_cpp(prebins$lower[rows], prebins$upper[rows], n[rows], is_low = TRUE)
  above <- rev(rows[seq_along(rows) > low])
  high <- outlying_run_cpp(-prebins$upper[above], -prebins$lower[above], n[above], is_low = FALSE)
  rest <- above[seq_along(above) > high]
  judged <- function(run, rest) {
    if (length(run) == 0) {
      return(NULL)
    }
    values <- prebins$lower[run]
    is_heavy <- n[run] >= max(10, least_code_share * sum(n))
    is_next <- all(abs(values - prebins$lower[rest[1]]) == 1)
    is_unlike <- vapply(run[is_heavy], unlike_neighbours, TRUE, rest, sums, outcome, is_next)
    list(values = values, codes = values[is_heavy & any(is_unlike)])
  }
  list(judged(rows[seq_len(low)], rev(rest)), judged(above[seq_len(high)], rest))
}

# Whether a row of `sums` differs from the nearest tenth of the `rest`. A value that `is_next` to
# them may be the end of a count, and so must also break their trend.
unlike_neighbours <- function(row, rest, sums, outcome, is_next) {
  n <- sums_weight(sums, outcome)[rest]
  is_near <- cumsum(n) - n < max(0.1 * sum(n), 50)
  parts <- sum_by_group(sums[c(row, rest), , drop = FALSE], c(1L, 3L - is_near), 3L)
  changes <- diff(parts[, 2] / sums_weight(parts, outcome))
  ratio <- changes[[1]] / changes[[2]]
  follows_trend <- is_next && isTRUE(ratio > 0 && ratio < 4)
  !follows_trend && levels_p_value(parts[1:2, , drop = FALSE], outcome) < code_p_value
}

# The binnings with the special values that the user has `named`.
with_code_names <- function(binnings, source, columns, options) {
  special <- options$special
  if (names_columns(special, source)) {
    return(binnings)
  }
  Map(function(binning, values) {
    suits <- is.numeric(values) == is.null(binning$keys)
    c(binning, list(named = values[suits & nzchar(rlang::names2(values))]))
  }, binnings, option_by_column(special, source, columns, "special"))
}

# The labels of a binning's ordinary and special bins, with the names of the codes.
named_labels <- function(labels, binning) {
  names <- names(binning$named)[match(binning$special, binning$named)]
  for (i in which(!is.na(names))) {
    row <- binning$n_bins + i
    labels[[row]] <- unused_label(paste0(names[[i]], " (", labels[[row]], ")"), labels)
  }
  labels
}

# From a binning step's state: the codes that were found, by column.
found_codes <- function(state) without_nulls(lapply(state, `[[`, "codes"))

report_codes <- function(codes) {
  if (length(codes) == 0) {
    return(invisible())
  }
  values <- unlist(codes, use.names = FALSE)
  columns <- rep(names(codes), lengths(codes))
  found <- list_some(vapply(sort(unique(values)), function(value) {
    holders <- columns[values == value]
    place <- if (length(holders) == 1) holders else count_of(length(holders), "column")
    paste(format_number(value), "in", place)
  }, ""))
  inform_prepline("codes", column = names(codes), c(
    "Some values look like codes, and have bins of their own: {found}.",
    i = "Name them with {.arg special}, or keep them as numbers with {.code find_codes = FALSE}."
  ))
}
