# How far the spread of rows over some bins has moved from a baseline, sample by sample. monitor()
# and the report both measure drift here.

# The rows to compare: each one's `sample`, as a position in `labels`, its weight, and its outcome
# as a number, or NA if that is not known.
drift_rows <- function(sample, labels, weights, outcome) {
  counts <- cbind(1, !is.na(outcome), or_else(as.double(outcome), 0)) * weights
  list(sample = sample, labels = labels, counts = counts)
}

# `bin` numbers each row's bin, and `baseline` has each bin's weight. Gives two tables, in order of
# the samples' numbers, which they hold as `period`: `samples` with each one's PSI, and `bins`.
measure_drift <- function(rows, bin, baseline) {
  n_bins <- length(baseline)
  period <- seq_along(rows$labels)
  sums <- sum_by_group(rows$counts, (rows$sample - 1) * n_bins + bin, length(period) * n_bins)
  n <- matrix(sums[, 1], n_bins)
  tests <- lapply(period, function(k) stability(n[, k], baseline))
  list(
    samples = new_table(
      period = period, n = colSums(n), psi = pluck_all(tests, "psi", 0),
      drift = pluck_all(tests, "drift", TRUE)
    ),
    bins = new_table(
      period = rep(period, each = n_bins), bin = seq_len(n_bins), n = sums[, 1],
      share = c(prop.table(n, 2)), known = sums[, 2], events = sums[, 3],
      rate = sums[, 3] / sums[, 2]
    )
  )
}

# Without drift, PSI over (1 / n + 1 / m) is about chi-square.
stability <- function(actual, expected) {
  used <- actual + expected > 0
  share <- function(n) replace(n[used], n[used] == 0, 0.5) / sum(n)
  a <- share(actual)
  e <- share(expected)
  # Half a row must not turn a bin's loss into a gain, or the reverse.
  is_sound <- (a - e) * (actual[used] / sum(actual) - expected[used] / sum(expected)) > 0
  psi <- sum(((a - e) * log(a / e))[is_sound])
  chance <- stats::qchisq(0.999, max(sum(used) - 1, 1)) * (1 / sum(actual) + 1 / sum(expected))
  list(psi = psi, drift = psi >= max(0.1, chance))
}

find_reversed <- function(woe, n, events) {
  if (sum(n) == 0) {
    return(rep(NA, length(n)))
  }
  pooled <- outer(events, events, "+") / outer(n, n, "+")
  z <- outer(events / n, events / n, "-") / sqrt(pooled * (1 - pooled) * outer(1 / n, 1 / n, "+"))
  is_reversed <- outer(woe, woe, "<") & z > stats::qnorm(0.999)
  rowSums(is_reversed, na.rm = TRUE) + colSums(is_reversed, na.rm = TRUE) > 0
}
