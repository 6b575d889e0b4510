# How far the spread of rows over some bins has moved from a baseline, sample by sample. monitor()
# and the report both measure drift here.

# The rows to compare: each one's `sample`, as a position in `labels`, its weight, and its outcome
# as a number, or NA if that is not known. `is_number` says that the outcome is not just 0 or 1.
# A row's `counts` are its weight, that if its outcome is known, and that times the outcome. Each
# sample has their `totals`.
drift_rows <- function(sample, labels, weights, outcome, is_number = FALSE,
                       limits = alarm_limits()) {
  known <- weights <- as.double(vctrs::vec_recycle(weights, length(outcome)))
  events <- weights * outcome
  if (anyNA(outcome)) known[is.na(outcome)] <- events[is.na(outcome)] <- 0
  is_unweighted <- all(range_cpp(weights) == 1)
  counts <- cbind(weights, known, events, deparse.level = 0)
  list(
    sample = sample, labels = labels, counts = counts,
    totals = sum_by_group(counts, sample, length(labels)), is_unweighted = is_unweighted,
    is_sampling = !is_unweighted && are_sampling(weights), outcome = outcome, is_number = is_number,
    limits = limits
  )
}

# The rows, of which each stands for some `copies`. Only drift and new values allow for those.
with_copies <- function(rows, copies) {
  counts <- rows$counts * copies
  totals <- sum_by_group(counts, rows$sample, length(rows$labels))
  replace(
    rows, c("counts", "totals", "copies", "is_unweighted"), list(counts, totals, copies, FALSE)
  )
}

# Some rows whose outcome is 0 or 1, as scored_rows().
known_scores <- function(rows, at, score) {
  list(
    is_event = as.integer(rows$outcome[at]), score = as.double(score),
    weights = if (!rows$is_unweighted) rows$counts[at, 2]
  )
}

# `bin` numbers each row's bin, and `baseline` has each bin's weight. Gives two tables, in order of
# the samples' numbers, which they hold as `period`: `samples` with each one's PSI, and `bins`,
# whose `known` and `events` are the counts that the rows are worth as evidence.
#
# `baseline_unit` is the baseline's weight over its effective size. A baseline that was plainly
# weighted is otherwise taken to have been sampled as the rows were.
measure_drift <- function(rows, bin, baseline, baseline_unit = NULL) {
  n_bins <- length(baseline)
  period <- seq_along(rows$labels)
  by_cell <- function(counts) sum_by_cell_cpp(counts, rows$sample, length(period), bin, n_bins)
  sums <- by_cell(rows$counts)
  n <- matrix(sums[, 1], n_bins)
  units <- drift_units(rows, by_cell, sums, n_bins)
  if (is.null(baseline_unit) && are_sampling(baseline)) baseline_unit <- max(units[, 1])
  tests <- lapply(period, function(k) {
    stability(n[, k] / units[k, 1], baseline / (baseline_unit %||% 1), rows$limits)
  })
  events <- sums[, 3] / rep(units[, 2], each = n_bins)
  others <- (sums[, 2] - sums[, 3]) / rep(units[, 3], each = n_bins)
  list(
    samples = new_table(
      period = period, n = colSums(n), psi = pluck_all(tests, "psi", 0),
      drift = pluck_all(tests, "drift", TRUE)
    ),
    bins = new_table(
      period = rep(period, each = n_bins), bin = seq_len(n_bins), n = sums[, 1],
      share = c(prop.table(n, 2)), known = events + others, events = events,
      rate = sums[, 3] / sums[, 2]
    )
  )
}

# The weight of one row of information in each sample: among all rows, events and non-events.
drift_units <- function(rows, by_cell, sums, n_bins) {
  if (!isTRUE(rows$is_sampling)) {
    return(matrix(1, length(rows$labels), 3))
  }
  weights <- rows$counts[, 1] / (rows[["copies"]] %||% 1)
  squares <- by_cell(rows$counts * weights)
  by_sample <- function(x) {
    apply(cbind(x[, 1], x[, 3], x[, 2] - x[, 3]), 2, function(x) colSums(matrix(x, n_bins)))
  }
  units <- matrix(by_sample(squares) / by_sample(sums), ncol = 3)
  # Every bin adds alike to the PSI of chance, so a small bin of heavy rows counts in full.
  of_bins <- colMeans(matrix(squares[, 1] / sums[, 1], n_bins), na.rm = TRUE)
  units[, 1] <- pmax(units[, 1], of_bins)
  if (rows$is_number) units[, 2:3] <- units[, 1]
  replace(units, !is.finite(units) | units <= 0, 1)
}

# Without drift, PSI over (1 / n + 1 / m) is about chi-square.
stability <- function(actual, expected, limits) {
  used <- actual + expected > 0
  share <- function(n) replace(n[used], n[used] == 0, 0.5) / sum(n)
  a <- share(actual)
  e <- share(expected)
  # Half a row must not turn a bin's loss into a gain, or the reverse.
  is_sound <- (a - e) * (actual[used] / sum(actual) - expected[used] / sum(expected)) > 0
  psi <- sum(((a - e) * log(a / e))[is_sound])
  chance <- stats::qchisq(1 - limits$alpha, max(sum(used) - 1, 1))
  list(psi = psi, drift = psi >= max(limits$psi, chance * (1 / sum(actual) + 1 / sum(expected))))
}

# For the `bins` of measure_drift(), whether each one's rate and another's in the same sample go
# against their `risk` by more than chance.
reversed_bins <- function(rows, bins, risk) {
  unlist(use.names = FALSE, Map(function(at, spread) {
    x <- list(known = bins$known[at], events = bins$events[at])
    if (sum(x$known) == 0) {
      return(rep(NA, length(at)))
    }
    rate <- x$events / x$known
    pooled <- outer(x$events, x$events, "+") / outer(x$known, x$known, "+")
    variance <- if (rows$is_number) spread else pooled * (1 - pooled)
    z <- outer(rate, rate, "-") / sqrt(variance * outer(1 / x$known, 1 / x$known, "+"))
    is_reversed <- outer(risk, risk, "<") & z > stats::qnorm(1 - rows$limits$alpha)
    rowSums(is_reversed, na.rm = TRUE) + colSums(is_reversed, na.rm = TRUE) > 0
  }, split(
    seq_along(bins$period), bins$period
  ), if (rows$is_number) outcome_variances(rows) else NA))
}

outcome_variances <- function(rows) {
  vapply(known_by_sample(rows), function(at) spread_of(rows$outcome[at], rows$counts[at, 2])^2, 0)
}

# The positions of each sample's rows that have an outcome.
known_by_sample <- function(rows) {
  rows_by_group_cpp(rows$sample, length(rows$labels), rows$counts, 2)
}

spread_of <- function(x, weights) {
  sqrt(stats::weighted.mean((x - stats::weighted.mean(x, weights))^2, weights))
}
