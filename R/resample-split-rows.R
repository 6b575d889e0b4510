# A resolved split as row numbers: `folds`, each with `train` and `test`, and perhaps a `final` one
# for the rows that were set aside. `outcome` is a vector or NULL.
split_rows <- function(splits, data, predictors, outcome) {
  options <- splits$options
  columns <- as_columns(data, predictors)
  copies <- if (splits$type != "forward" && length(columns) > 0) {
    copied_rows(columns, outcome, first_copies(columns, nrow(data)))
  }
  parted <- switch(splits$type,
    rsample = rsample_rows(options$rset, data),
    forward = forward_rows(options, data),
    with_own_seed(options$seed, random_rows(options, data, outcome, copies))
  )
  check_has_rows(parted)
  if (!is.null(copies)) report_copies(copies, parted$folds)
  parted
}

check_has_rows <- function(parted) {
  is_empty <- vapply(c(parted$folds, parted["final"]), function(fold) any(lengths(fold) == 0), TRUE)
  if (any(is_empty)) {
    stop_prepline("folds", c(
      "A split leaves no rows to train or to test on.",
      i = "Use fewer folds, or more rows or groups."
    ))
  }
}

random_rows <- function(options, data, outcome, copies) {
  unit <- seq_len(nrow(data))
  if (options$copies == "together") unit <- copies %||% unit
  if (!is.null(options$group)) unit <- joined_units(complete_column(data, options$group), unit)
  strata <- options$strata
  strata <- if (isTRUE(strata)) outcome else if (is.character(strata)) column_of(data, strata)
  stratum <- stratum_numbers(strata %||% integer(nrow(data)))
  rows <- seq_len(nrow(data))
  final <- NULL
  if (options$test > 0) {
    is_aside <- deal_units(unit, stratum, c(options$test, 1 - options$test)) == 1
    final <- list(train = rows[!is_aside], test = rows[is_aside])
    rows <- final$train
  }
  folds <- lapply(seq_len(options$repeats), function(round) {
    fold <- fold_numbers(options, data, rows, unit[rows], stratum[rows])
    tested <- seq_len(if (is.null(options$share)) attr(fold, "count") else 1)
    check_size(seq_len(length(tested) * options$repeats), arg = "folds * repeats")
    folds <- lapply(tested, function(k) list(train = rows[fold != k], test = rows[fold == k]))
    rlang::set_names(folds, paste0(if (options$repeats > 1) paste0(round, "."), tested))
  })
  list(folds = unlist(folds, recursive = FALSE), final = final)
}

fold_numbers <- function(options, data, rows, unit, stratum) {
  if (is.character(options$folds)) {
    given <- complete_column(data, options$folds)[rows]
    values <- sort(unique(given), method = "radix")
    stop_past_limit(options$folds, length(values), 1000, "folds", "Give it as `group` instead.")
    return(structure(match(given, values), count = length(values)))
  }
  if (!is.null(options$share)) {
    return(deal_units(unit, stratum, c(options$share, 1 - options$share)))
  }
  count <- options$folds
  check_number(count, min = 2, max = max(length(unique(unit)), 2), whole = TRUE, arg = "folds")
  structure(deal_units(unit, stratum, rep(1 / count, count)), count = count)
}

complete_column <- function(data, column) {
  x <- comparable(column_of(data, column))
  if (anyNA(x) || column_kinds(list(x)) == "other") {
    stop_prepline("folds", column = column, c(
      "Column {.var {column}} must give a fold, group or time for every row.",
      i = "Use plain numbers, dates or text, with no missing values."
    ))
  }
  x
}

stratum_numbers <- function(x) {
  if (is.numeric(x) && length(unique(x)) > 10) {
    x <- as.double(x)
    x <- findInterval(x, stats::quantile(x, 1:4 / 5, na.rm = TRUE, type = 1), left.open = TRUE)
  }
  first_copies(list(x), length(x))
}

# Rows that share a group or a unit, however indirectly, get one number.
joined_units <- function(group, unit) {
  group <- first_copies(list(group), length(group))
  least_by <- function(x, by) {
    order <- order(x, method = "radix")
    x[order][match(by, by[order])]
  }
  repeat {
    joined <- least_by(least_by(group, unit), group)
    if (identical(joined, group)) {
      return(group)
    }
    group <- joined
  }
}

# Each row's part. Units go, stratum by stratum and the largest first, to the part that lacks most.
deal_units <- function(unit, stratum, shares) {
  first <- first_copies(list(unit), length(unit))
  firsts <- which(first == seq_along(first))
  number <- copy_numbers(first)
  size <- tabulate(number)
  if (any(stratum != stratum[firsts][number])) {
    stratum <- match(stratum, unique(stratum))
    if (length(size) <= 20000) {
      return(deal_mixed_units(number, stratum, shares)[number])
    }
    # So many units even out if each counts for its rarest stratum.
    by_rarity <- order(number, tabulate(stratum)[stratum])
    firsts <- by_rarity[!duplicated(number[by_rarity])]
  }
  order <- order(stratum[firsts], -size %/% max(sum(size) / 200, 1), stats::runif(length(size)))
  replace(order, order, deal_sizes_cpp(size[order], shares))[number]
}

# For units that span strata. Each holds a share of every stratum's rows, and of all the rows, and
# goes where it adds least to the parts' squared shares. The weightiest go first, in a loose order
# so that repeats differ.
deal_mixed_units <- function(number, stratum, shares) {
  stratum <- c(stratum, rep(max(stratum) + 1L, length(number)))
  number <- c(number, number)
  cell <- vctrs::vec_group_id(number + as.double(max(number)) * stratum)
  firsts <- which(!duplicated(cell))
  strata <- split(stratum[firsts], number[firsts])
  loads <- split(tabulate(cell) / tabulate(stratum)[stratum[firsts]], number[firsts])
  held <- matrix(0, max(stratum), length(shares))
  part <- integer(length(loads))
  for (unit in order(-vapply(loads, max, 0) * stats::runif(length(loads), 0.7, 1))) {
    at <- strata[[unit]]
    load <- loads[[unit]]
    part[[unit]] <- which.min(load %*% (held[at, , drop = FALSE] + load / 2) / shares)
    held[at, part[[unit]]] <- held[at, part[[unit]]] + load
  }
  part
}

forward_rows <- function(options, data) {
  time <- complete_column(data, options$time)
  check_is_time(column_kinds(list(time)), options$time)
  check_real_dates(time, options$time)
  time <- xtfrm(time)
  period <- match(time, sort(unique(time)))
  last <- max(period) - options$test
  horizon <- options$horizon %||% max((last - options$gap) %/% (options$folds + 1), 1)
  fold_ending <- function(end, size) {
    newest <- end - size - options$gap
    train <- which(period <= newest & period > newest - options$window)
    list(train = train[order(period[train])], test = which(period > end - size & period <= end))
  }
  ends <- last - (options$folds - seq_len(options$folds)) * horizon
  list(
    folds = rlang::set_names(lapply(ends, fold_ending, horizon), seq_along(ends)),
    final = if (options$test > 0) fold_ending(max(period), options$test)
  )
}

rsample_rows <- function(rset, data) {
  rlang::check_installed("rsample")
  splits <- if (inherits(rset, "rset")) rset$splits else list(rset)
  shared <- intersect(names(data), names(splits[[1]]$data))
  is_same <- isTRUE(all.equal(as_columns(data, shared), as_columns(splits[[1]]$data, shared)))
  if (!is_same || nrow(data) != nrow(splits[[1]]$data)) {
    stop_prepline("folds", c(
      "{.arg splits} was made from other rows than {.arg data}, or in another order.",
      i = "Give the same table to both."
    ))
  }
  parts <- c(train = "analysis", test = "assessment")
  folds <- lapply(splits, function(split) lapply(parts, function(x) as.integer(split, data = x)))
  list(folds = rlang::set_names(folds, seq_along(folds)))
}

report_copies <- function(copies, folds) {
  parted <- unique(unlist(lapply(folds, function(fold) {
    fold$test[copies[fold$test] %in% copies[fold$train]]
  })))
  if (length(parted) > 0) {
    warn_prepline("copies", rows = parted, c(
      "{count_of(length(parted), 'test row')} had a copy among the training rows, which flatters a
       model.",
      i = "Use {.fn remove_duplicates} first, or a split that keeps copies together."
    ))
  } else {
    rows <- which(copies != seq_along(copies))
    inform_prepline("copies", rows = rows, c(
      "Found {count_of(length(rows), 'duplicate row')}. Copies stay on one side of each split.",
      i = "If they are a mistake, use {.fn remove_duplicates} first."
    ))
  }
}
