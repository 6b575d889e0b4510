# From a binning to its weights of evidence, its table and its operations.

fewest_rows_apart <- 20

# Matrices `woe`, `gap` (times `woe` it is the IV) and `events` with a row for each row of `sums`
# and a column for each result, and a `flag` for each row. Rows after the first `n_bins` are special
# or missing.
weigh_bins <- function(sums, n_bins, outcome, smoothing) {
  n <- sums_weight(sums, outcome)
  flag <- rep(NA_character_, length(n))
  if (outcome$type == "numeric") {
    totals <- colSums(sums)
    excess <- sums[, 2] - n * totals[[2]] / totals[[1]]
    woe <- cbind(excess / (n + smoothing))
    gap <- 4 * excess / (totals[[3]] - totals[[2]]^2 / totals[[1]])
    events <- woe * NA
  } else {
    events <- if (outcome$type == "binary") sums[, 2, drop = FALSE] else sums
    others <- if (outcome$type == "binary") sums[, 1, drop = FALSE] else n - sums
    total <- function(x) rep(.colSums(x, length(n), ncol(x)), each = length(n))
    n_events <- total(events)
    n_others <- total(others)
    is_pure <- smoothing == 0 & (events == 0 | others <= 0)
    added <- (smoothing + 0.5 * is_pure) / pmin.int(n_events, n_others)
    woe <- log((events / n_events + added) / (others / n_others + added))
    gap <- events / n_events - others / n_others
    if (smoothing == 0) flag[rowSums(is_pure) > 0] <- "one class"
  }
  is_neutral <- n == 0 | (seq_along(n) > n_bins & n < fewest_rows_apart * (1 - 1e-12))
  flag[is_neutral] <- c("too few rows", "empty")[1 + (n[is_neutral] == 0)]
  woe[is_neutral, ] <- 0
  list(n = n, events = events, woe = woe, gap = gap, flag = flag)
}

# A distinct label for each row of a binning's sums.
bin_labels <- function(binning) {
  labels <- if (is.null(binning$keys)) {
    c(interval_labels(binning$cuts), distinct_numbers(binning$special))
  } else {
    group_labels(binning$keys, binning$rows, most = 30)
  }
  labels <- c(labels, missing_label(labels))
  row <- binning$missing_row
  if (row < length(labels)) labels[[row]] <- paste0(labels[[row]], ", ", labels[[length(labels)]])
  labels
}

woe_result <- function(column, binning, outcome, options) {
  n_bins <- binning$n_bins
  weighed <- weigh_bins(binning$sums, n_bins, outcome, options$smoothing)
  if (!is.null(binning$judged)) {
    weighed$woe <- weigh_bins(binning$judged, n_bins, outcome, options$smoothing)$woe
  }
  weighed$iv <- weighed$gap * weighed$woe
  n <- weighed$n
  if (isTRUE(binning$kept_rare)) {
    weighed$flag[[which.min(n[seq_len(n_bins)])]] <- "rare but distinct"
  }
  labels <- bin_labels(binning)
  # Bins that nobody asked for are listed only if they have rows.
  is_implied <- seq_along(n) == length(n) | (seq_along(n) == 1 & n_bins == 1)
  listed <- which(n > 0 | !is_implied)
  ends <- if (is.null(binning$keys)) {
    list(c(-Inf, binning$cuts, binning$special, NA), c(binning$cuts, Inf, binning$special, NA))
  }
  classes <- if (outcome$type == "multiclass") outcome$classes
  events <- weighed$events[listed, , drop = FALSE]
  rate <- if (is.null(classes)) sums_rate(binning$sums, outcome)[listed] else events / n[listed]
  table <- new_table(
    column = column, number = seq_along(listed), bin = labels[listed],
    class = if (!is.null(classes)) rep(classes, each = length(listed)),
    lower = ends[[1]][listed] %||% NA_real_, upper = ends[[2]][listed] %||% NA_real_,
    n = n[listed], share = n[listed] / sum(n), events = c(events), rate = c(rate),
    woe = c(weighed$woe[listed, ]), iv = c(weighed$iv[listed, ]), flag = weighed$flag[listed]
  )
  slots <- bin_slots(binning, listed)
  broken <- if (binning$shape == "given") broken_limits(binning, weighed$woe, outcome, options)
  list(
    ops = bin_ops(column, binning, slots, table, options),
    state = list(slots = slots, optimism = if (n_bins > 1) binning$optimism),
    table = table,
    overview = list(
      column = column, bins = length(listed), shape = if (n_bins > 1) binning$shape else "flat",
      iv = sum(weighed$iv) / ncol(weighed$woe),
      broken = broken %||% NA_character_
    ),
    levels = list(
      column = rep(column, length(binning$keys)), level = as.character(binning$keys),
      number = match(binning$rows, listed), is_special = binning$rows %||% integer() > n_bins
    )
  )
}

# For each value that the column's operation holds, the number of its bin in the table. It is NA for
# what training did not have.
bin_slots <- function(binning, listed) {
  rows <- if (is.null(binning$keys)) {
    c(seq_len(nrow(binning$sums) - 1), binning$missing_row)
  } else {
    c(binning$rows[match(binning$sorted_keys, binning$keys)], binning$missing_row, NA)
  }
  match(rows, listed)
}

bin_ops <- function(column, binning, slots, table, options) {
  table <- unclass(table)
  size <- max(table$number)
  woe <- matrix(table$woe, size)
  n <- table$n[seq_len(size)]
  fallback <- switch(options$unseen,
    riskiest = which.max(ifelse(n > 0, woe[, 1], -Inf)),
    commonest = which.max(n),
    if (options$output == "woe") size + 1 else which.min(rowSums(woe^2) / (n > 0))
  )
  numbers <- replace(slots, is.na(slots), fallback)
  is_number <- is.null(binning$keys)
  is_new <- is.na(slots[[length(slots) - !is_number]])
  strict <- options$unseen == "error"
  with_values <- function(values, ...) {
    if (is_number) {
      special <- binning$special
      op_cut(
        column, binning$cuts, values,
        special = special, missing_is_new = is_new, strict = strict,
        ...
      )
    } else {
      op_lookup(column, binning$sorted_keys, values, missing_is_new = is_new, strict = strict, ...)
    }
  }
  switch(options$output,
    number = list(with_values(numbers)),
    label = list(with_values(numbers, levels = table$bin[seq_len(size)])),
    woe = lapply(seq_len(ncol(woe)), function(k) {
      output <- paste(c(column, table[["class"]][k * size]), collapse = "_")
      with_values(c(woe[, k], 0)[numbers], output = output)
    })
  )
}
