# What scored rows are worth as evidence, given their weights and their `group`. For independent
# rows with frequency weights or none, every weight and effect here is 1.

are_independent <- function(rows) is.null(rows$group) && !are_sampling(rows$weights)

row_weights <- function(rows) rows$weights %||% rep(1, length(rows$is_event))

# The weight that one row of information has among the events, and among the others.
unit_weights <- function(rows) {
  if (!are_sampling(rows$weights)) {
    return(c(1, 1))
  }
  parts <- cbind(rows$is_event, 1 - rows$is_event) * rows$weights
  or_else(colSums(parts * rows$weights) / colSums(parts), 1)
}

# The same in each `cell`, as two columns; rows count towards it by their `stake`. A cell's few
# events may be light by chance, or it may have none. So a class weighs no less than all the cell's
# rows suggest, given how the classes differ within cells. That is exact both after undersampling
# and for weights that depend only on the cell.
cell_units <- function(rows, cell = rep(1L, length(rows$is_event)), stake = 1) {
  if (!are_sampling(rows$weights)) {
    return(matrix(1, max(cell), 2))
  }
  w <- rows$weights
  y <- rows$is_event
  counts <- sum_by_group(cbind(1, y), cell)
  centred <- y - (counts[, 2] / counts[, 1])[cell]
  ratio <- exp(or_else(sum(centred * log(w)) / sum(centred^2), 0))
  even <- w / ratio^y
  parts <- cbind(y * w, (1 - y) * w, even) * stake
  units <- sum_by_group(parts * cbind(w, w, even), cell) / sum_by_group(parts, cell)
  or_else(pmax(units[, 1:2, drop = FALSE], outer(units[, 3], c(ratio, 1)), na.rm = TRUE), 1)
}

# How many independent rows the events and the others are worth, apart from any groups.
class_sizes <- function(rows) {
  weights <- row_weights(rows)
  c(sum(weights * rows$is_event), sum(weights * (1 - rows$is_event))) / unit_weights(rows)
}

# The effective number of groups that hold the events, and that hold the others.
class_groups <- function(rows) {
  totals <- sum_by_group(cbind(rows$is_event, 1 - rows$is_event) * row_weights(rows), rows$group)
  or_else(colSums(totals)^2 / colSums(totals^2), 0)
}

group_df <- function(rows) if (is.null(rows$group)) Inf else min(class_groups(rows)) - 1

# How many times the groups multiply the variance of the weighted sum of `residual` in each cell.
# An estimate below 1 is nearly always chance, and would flatter.
group_effect <- function(rows, residual, cell = rep(1L, length(residual))) {
  if (is.null(rows$group)) {
    return(rep(1, max(cell)))
  }
  weights <- row_weights(rows)
  part <- as.integer(vctrs::vec_group_id((rows$group - 1) * max(cell) + cell))
  totals <- sum_by_group(cbind(weights * residual), part)
  apart <- residual^2 * if (are_sampling(weights)) weights^2 else weights
  effect <- sum_by_group(totals^2, cell[!duplicated(part)]) / sum_by_group(cbind(apart), cell)
  pmax(c(effect), 1, na.rm = TRUE)
}

# The variance of sum(w * x * (y - p)) if `p` is right, over what it is for independent rows with
# frequency weights. The rows tell only how heavy each class is, so that few events do no harm.
design_effect <- function(rows, x, p = rows$score) {
  if (are_independent(rows)) {
    return(1)
  }
  residual <- x * (rows$is_event - p)
  units <- cell_units(rows, stake = residual^2)
  spread <- row_weights(rows) * x^2 * p * (1 - p)
  weighting <- sum(spread * ((1 - p) * units[[1]] + p * units[[2]])) / sum(spread)
  or_else(weighting, 1) * group_effect(rows, residual)
}

# Satterthwaite's degrees of freedom for that variance: under sampling weights a few heavy rows may
# decide it.
sampling_df <- function(rows, x, p = rows$score) {
  if (!are_sampling(rows$weights)) {
    return(Inf)
  }
  squares <- (rows$weights * x * (rows$is_event - p))^2
  or_else(2 * sum(squares)^2 / sum(squares^2), Inf)
}

# Each bin of a `table` from rates_by_bin() as a binomial sample: its `events` among `n` trials, and
# the `tilt` by which sampling multiplied the odds. After undersampling these are the sample's own
# counts. Groups are judged by the rows' departures from `p`.
bin_evidence <- function(rows, bin, table, p = rows$score) {
  units <- cell_units(rows, bin)[table$bin, , drop = FALSE]
  effect <- group_effect(rows, rows$is_event - p, bin)[table$bin]
  events <- table$events / units[, 1] / effect
  others <- pmax(table$n - table$events, 0) / units[, 2] / effect
  list(events = events, n = events + others, tilt = units[, 2] / units[, 1])
}

# The probability whose odds are `tilt` times those of `p`.
tilted <- function(p, tilt) if (all(tilt == 1)) p else p * tilt / (p * tilt + 1 - p)

# Wilson's interval covers too seldom at counts up to three, so there a sample of some size takes
# Poisson's bound, as Brown, Cai and DasGupta (2001) advise.
wilson_interval <- function(rate, n, level) {
  z <- stats::qnorm((1 + level) / 2)
  lower <- function(rate) {
    half <- z * sqrt(rate * (1 - rate) / n + z^2 / (4 * n^2))
    low <- pmax((rate + z^2 / (2 * n) - half) / (1 + z^2 / n), 0)
    ifelse(n >= 20 & rate * n < 3.5, pmin(low, stats::qgamma(1 - level, rate * n) / n), low)
  }
  rate <- pmin(rate, 1)
  list(low = lower(rate), high = 1 - lower(1 - rate))
}
