# Which of bin_woe()'s limits some given bins break, as text, or NA if none.
broken_limits <- function(binning, woe, outcome, options) {
  sums <- binning$sums[seq_len(binning$n_bins), , drop = FALSE]
  n <- sums_weight(sums, outcome)
  counts <- evidence_sums(sums, outcome)
  slack <- 1 - 1e-10
  rate <- sums_rate(sums, outcome)[n > 0]
  # Levels have no order of their own, so their neighbours are those in rate.
  rate <- if (binning$ordered) rate else sort(rate)
  woe <- woe[which(n > 0), 1]
  is_broken <- c(
    max_bins = binning$n_bins > options$max_bins,
    min_share = any(n < options$min_share * sum(sums_weight(binning$sums, outcome)) * slack),
    min_events = outcome$type != "numeric" && any(counts < options$min_events * slack),
    min_gap = any(abs(diff(rate)) < options$min_gap * slack, na.rm = TRUE),
    shape = binning$ordered && outcome$type != "multiclass" && !fits_shape(woe, binning$asked)
  )
  if (any(is_broken)) toString(names(which(is_broken))) else NA_character_
}

fits_shape <- function(values, shape) {
  steps <- sign(diff(values))
  turns <- rle(steps[steps != 0])$values
  switch(shape,
    increasing = all(turns > 0),
    decreasing = all(turns < 0),
    monotone = length(turns) <= 1,
    peak = length(turns) <= 1 || identical(turns, c(1, -1)),
    valley = length(turns) <= 1 || identical(turns, c(-1, 1)),
    auto = length(turns) <= 2,
    free = TRUE
  )
}
