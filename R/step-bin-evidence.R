# From a binning to its weights of evidence, its table and its operations.

# A special or missing bin has no least size. Below this many rows its smoothing grows steadily, by
# up to 2 rows of the rarer class, or 10 rows at the mean of a number.
fewest_rows_apart <- 20

# Matrices `woe`, `gap` (times `woe` it is the IV) and `events` with a row for each row of `sums`
# and a column for each result, and a `flag` for each row. `owner` says which column's bin a row is,
# and `is_apart` whether it is special or missing.
weigh_bins <- function(sums, is_apart, outcome, smoothing, owner = rep(1L, nrow(sums))) {
  total <- function(x) sum_by_group(x, owner)[owner, , drop = FALSE]
  n <- sums_weight(sums, outcome)
  counts <- evidence_sums(sums, outcome)
  n_rows <- sums_weight(counts, outcome)
  flag <- rep(NA_character_, length(n))
  doubt <- is_apart * pmax(1 - n_rows / fewest_rows_apart, 0)
  if (outcome$type == "numeric") {
    totals <- total(sums)
    excess <- sums[, 2] - n * totals[, 2] / totals[, 1]
    woe <- cbind(excess / (n + (smoothing + 10 * doubt) / (outcome$information %||% 1)))
    gap <- 4 * excess / (totals[, 3] - totals[, 2]^2 / totals[, 1])
    events <- woe * NA
  } else {
    events <- if (outcome$type == "binary") sums[, 2, drop = FALSE] else sums
    others <- if (outcome$type == "binary") sums[, 1, drop = FALSE] else n - sums
    n_events <- total(events)
    n_others <- total(others)
    is_pure <- smoothing == 0 & (events == 0 | others <= 0)
    fewest <- if (is.null(outcome$information)) {
      pmin.int(n_events, n_others)
    } else {
      own <- total(counts)
      pmin(own, rowSums(own) - own)[, if (outcome$type == "binary") 2 else TRUE]
    }
    added <- (smoothing + 0.5 * is_pure + 2 * doubt) / fewest
    woe <- log((events / n_events + added) / (others / n_others + added))
    gap <- events / n_events - others / n_others
    if (smoothing == 0) flag[rowSums(is_pure) > 0] <- "one class"
  }
  flag[doubt > 1e-12] <- "few rows"
  flag[n == 0] <- "empty"
  woe[n == 0, ] <- 0
  list(n = n, events = events, woe = woe, gap = gap, flag = flag)
}

# A distinct label for each row of a binning's sums.
bin_labels <- function(binning) {
  labels <- if (is.null(binning$keys)) {
    c(interval_labels(binning$cuts), distinct_numbers(binning$special))
  } else {
    group_labels(binning$keys, binning$rows, most = 30)
  }
  labels <- named_labels(labels, binning)
  labels <- c(labels, missing_label(labels))
  homes <- c(seq_len(binning$n_bins), special_rows(binning), binning$missing_row)
  for (row in which(homes != seq_along(homes))) {
    labels[[homes[[row]]]] <- paste0(labels[[homes[[row]]]], ", ", labels[[row]])
  }
  labels
}

# The step's `table`, `details`, `ops` and `state`. All the columns' bins are weighed and tabulated
# together, which keeps a wide table quick.
woe_results <- function(columns, binnings, outcome, options) {
  field <- function(name) lapply(binnings, `[[`, name)
  sizes <- vapply(field("sums"), nrow, 0L)
  n_bins <- as.integer(field("n_bins"))
  owner <- rep(seq_along(columns), sizes)
  row <- sequence(sizes)
  weigh <- function(sums) weigh_bins(sums, row > n_bins[owner], outcome, options$smoothing, owner)
  sums <- do.call(rbind, field("sums"))
  weighed <- weigh(sums)
  weighed$woe <- weigh(do.call(rbind, lapply(binnings, function(x) x$judged %||% x$sums)))$woe
  # A joint card's bins give these in place of their weights of evidence.
  weighed$adjusted <- unlist(field("adjusted"))
  values <- cbind(weighed$adjusted %||% weighed$woe)
  for (i in which(vapply(field("kept_rare"), isTRUE, TRUE))) {
    ordinary <- which(owner == i & row <= n_bins[[i]])
    weighed$flag[[ordinary[[which.min(weighed$n[ordinary])]]]] <- "rare but distinct"
  }
  for (i in which(lengths(field("codes")) > 0)) {
    found <- n_bins[[i]] + match(binnings[[i]]$codes, binnings[[i]]$special)
    weighed$flag[owner == i & row %in% found & is.na(weighed$flag)] <- "taken for a code"
  }
  # Bins that nobody asked for are listed only if they have rows.
  is_implied <- row == sizes[owner] | (row == 1 & n_bins[owner] == 1)
  for (i in which(lengths(field("moved_rows")) > 0)) {
    is_implied[owner == i & row > n_bins[[i]] & !row %in% special_rows(binnings[[i]])] <- TRUE
  }
  at <- which(weighed$n > 0 | !is_implied)
  bins <- bin_table(columns, binnings, owner, at, sums, weighed, outcome)

  listed <- unname(split(at, owner[at]))
  labels <- bins$labels
  classes <- if (outcome$type == "multiclass") outcome$classes
  parts <- Map(function(column, binning, at) {
    bin_rows <- value_bins(binning, row[at])
    own <- list(woe = values[at, , drop = FALSE], n = weighed$n[at], labels = labels[at])
    list(
      ops = bin_ops(column, binning, bin_rows, own, classes, options),
      state = c(
        list(bin_rows = bin_rows, optimism = if (binning$n_bins > 1) binning$optimism),
        p_value = binning$p_value, Filter(length, list(
          range = binning[["range"]], codes = binning$codes, apart = which(row[at] > binning$n_bins)
        ))
      ),
      numbers = match(binning$rows, row[at])
    )
  }, columns, binnings, listed)
  broken <- rep(NA_character_, length(columns))
  for (i in which(field("shape") == "given")) {
    woe <- values[owner == i, , drop = FALSE]
    broken[[i]] <- broken_limits(binnings[[i]], woe, outcome, options)
  }
  keys <- field("keys")
  iv <- rowMeans(sum_by_group(weighed$gap * weighed$woe, owner))
  notes <- sprintf("%s, IV %.3f", count_of(lengths(listed), "bin"), iv)
  list(
    table = bins$table, summary = noted("binned", columns[order(-iv)], notes[order(-iv)], most = 3),
    ops = unlist(lapply(unname(parts), `[[`, "ops"), recursive = FALSE),
    state = lapply(parts, `[[`, "state"),
    details = list(
      columns = new_table(
        column = columns, bins = lengths(listed),
        shape = ifelse(n_bins > 1, as.character(field("shape")), "flat"),
        iv = iv, broken = broken
      ),
      levels = new_table(
        column = rep(columns, lengths(keys)), level = as.character(unlist(keys)),
        number = unlist(lapply(parts, `[[`, "numbers"), use.names = FALSE),
        is_special = as.integer(unlist(field("rows"))) > rep(n_bins, lengths(keys))
      )
    )
  )
}

# The `table` of the rows `at`, once for each class if there are several, and every row's `labels`.
bin_table <- function(columns, binnings, owner, at, sums, weighed, outcome) {
  ends <- function(of_ranges) {
    unlist(lapply(binnings, function(x) {
      if (is.null(x$keys)) c(of_ranges(x$cuts), x$special, NA) else rep(NA_real_, nrow(x$sums))
    }))
  }
  labels <- unlist(lapply(binnings, bin_labels))
  classes <- if (outcome$type == "multiclass") outcome$classes
  n <- weighed$n
  events <- weighed$events[at, , drop = FALSE]
  table <- new_table(
    column = columns[owner[at]], number = sequence(tabulate(owner[at])), bin = labels[at],
    class = if (!is.null(classes)) rep(classes, each = length(at)),
    lower = ends(function(cuts) c(-Inf, cuts))[at], upper = ends(function(cuts) c(cuts, Inf))[at],
    n = n[at], share = (n / sum_by_group(cbind(n), owner)[owner])[at], events = c(events),
    rate = c(if (is.null(classes)) sums_rate(sums, outcome)[at] else events / n[at]),
    woe = c(weighed$woe[at, ]), iv = c((weighed$gap * weighed$woe)[at, ]), flag = weighed$flag[at],
    adjusted_woe = weighed$adjusted[at]
  )
  list(table = take_rows(table, order(rep_len(owner[at], nrow(table)))), labels = labels)
}

# For each value that the column's operation holds, the number of its bin in the table. It is NA for
# what training did not have.
value_bins <- function(binning, listed) {
  rows <- if (is.null(binning$keys)) {
    c(seq_len(binning$n_bins), special_rows(binning), binning$missing_row)
  } else {
    c(binning$rows[match(binning$sorted_keys, binning$keys)], binning$missing_row, NA)
  }
  match(rows, listed)
}

# `own` has the `woe`, `n` and `labels` of the column's listed bins.
bin_ops <- function(column, binning, bin_rows, own, classes, options) {
  woe <- own$woe
  n <- own$n
  size <- length(n)
  fallback <- switch(options$unseen,
    riskiest = which.max(ifelse(n > 0, woe[, 1], -Inf)),
    commonest = which.max(n),
    if (options$output == "woe") size + 1 else which.min(rowSums(woe^2) / (n > 0))
  )
  numbers <- replace(bin_rows, is.na(bin_rows), fallback)
  is_number <- is.null(binning$keys)
  is_new <- is.na(bin_rows[[length(bin_rows) - !is_number]])
  strict <- options$unseen == "error"
  with_values <- function(values, ...) {
    if (is_number) {
      op_cut(
        column, binning$cuts, values,
        special = binning$special, missing_is_new = is_new, strict = strict, ...
      )
    } else {
      op_lookup(column, binning$sorted_keys, values, missing_is_new = is_new, strict = strict, ...)
    }
  }
  switch(options$output,
    number = list(with_values(numbers)),
    label = list(with_values(numbers, levels = own$labels)),
    woe = lapply(seq_len(ncol(woe)), function(k) {
      output <- paste(c(column, classes[k]), collapse = "_")
      with_values(c(woe[, k], 0)[numbers], output = output)
    })
  )
}
