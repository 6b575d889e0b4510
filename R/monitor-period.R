# One period's rows against the card's record of training.

period_report <- function(card, bound, weights, is_event, period) {
  run <- function(ops, wanted) run_ops(replace(bound, "ops", list(ops)), wanted)$columns
  paths <- lapply(card$recipe$outputs, function(column) {
    path <- prune_ops(card$recipe$ops, column)
    replace(path, "inputs", path$inputs[[1]])
  })
  is_known <- !is.na(is_event)
  counts <- cbind(weights, weights * is_known, weights * (is_event %in% 1), deparse.level = 0)

  table <- card$table
  places <- run(card_ops(card, seq_len(nrow(table))), card$recipe$outputs)
  sums <- matrix(0, nrow(table), 3)
  for (place in places) sums <- sums + sum_by_group(counts, place, nrow(table))
  rows <- lapply(card$slots, function(slots) sort(unique(slots)))
  bins <- new_table(
    period = period, column = table$column, bin = table$bin, n = sums[, 1],
    share = sums[, 1] / sum(weights), training_share = table$share,
    rate = sums[, 3] / sums[, 2], training_rate = table$rate, reversed = NA
  )
  for (at in rows) bins$reversed[at] <- find_reversed(table$woe[at], sums[at, 2], sums[at, 3])
  stabilities <- lapply(rows, function(at) stability(bins$n[at], table$n[at]))
  share_of <- function(is_case) sum(weights[is_case]) / sum(weights)

  list(
    periods = score_report(card, run, counts, period),
    columns = new_table(
      period = period, column = card$recipe$outputs,
      psi = pluck_all(stabilities, "psi", 0), drift = pluck_all(stabilities, "drift", TRUE),
      shift = vapply(rows, function(at) sum((bins$share - table$share)[at] * table$points[at]), 0),
      missing = vapply(
        paths, function(path) share_of(is.na(as.vector(bound$columns[[path$inputs]]))), 0
      ),
      unseen = vapply(paths, function(path) share_of(is_unseen(path$ops, path$inputs, run)), 0),
      reversed = vapply(rows, function(at) sum(bins$reversed[at]), 0L)
    ),
    bins = take_rows(bins, -1)
  )
}

score_report <- function(card, run, counts, period) {
  score <- run(score_ops(card), result_name(card))[[1]]
  probability <- run(probability_ops(card), result_name(card))[[1]]
  cuts <- band_starts(card$scores, 10)[-1]
  by_band <- function(n, score) {
    sum_by_group(
      cbind(n), findInterval(score, cuts) + 1, length(cuts) + 1
    )
  }
  stable <- stability(by_band(counts[, 1], score), by_band(card$scores$n, card$scores$lower))
  mean_score <- stats::weighted.mean(score, counts[, 1])
  or_na <- function(x) if (is.nan(x)) NA_real_ else x
  new_table(
    period = period, n = sum(counts[, 1]), psi = stable$psi, drift = stable$drift,
    score = mean_score, shift = mean_score - sum(card$table$share * card$table$points),
    gini = or_na(grouped_gini(-score, counts[, 3], counts[, 2] - counts[, 3])),
    actual = or_na(sum(counts[, 3]) / sum(counts[, 2])),
    expected = or_na(stats::weighted.mean(probability, counts[, 2]))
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

# Which rows hold a level that the first step to look this column up did not know.
is_unseen <- function(ops, column, run) {
  first <- Position(function(op) op$type == "lookup" && op$input == column, ops)
  if (is.na(first)) {
    return(FALSE)
  }
  keys <- ops[[first]]$keys
  marker <- op_lookup(column, keys, c(double(length(keys) + 1), 1))
  run(c(ops[seq_len(first - 1)], list(marker)), column)[[1]] == 1
}
