# Finding each column's bins. A binning has the `sums` of its `n_bins` ordinary bins, then of its
# `special` values, then of missing. A number's has `cuts`. A category's has `keys`, its levels in
# their own order, and the row of sums that each belongs to, in `rows`.

find_binnings <- function(source, columns, options) {
  special <- values_by_column(options$special, source, columns, "special")
  cuts <- lapply(values_by_column(options$cuts, source, columns, "cuts"), function(x) {
    x[is.finite(x)]
  })
  groups <- option_by_column(options$groups, source, columns, "groups")
  has_cuts <- !vapply(cuts, is.null, TRUE)
  has_groups <- lengths(groups) > 0
  check_kinds(source$kinds[columns[has_groups]], category_kinds, "groups =")

  binnings <- vector("list", length(columns))
  binnings[has_cuts] <- Map(
    function(sums, cuts, special) {
      list(
        sums = sums, n_bins = length(cuts) + 1L, cuts = cuts, special = special, ordered = TRUE,
        shape = "given"
      )
    },
    source_histograms(source, columns[has_cuts], cuts[has_cuts], special[has_cuts], TRUE),
    cuts[has_cuts], special[has_cuts]
  )
  cells <- vector("list", length(columns))
  cells[!has_cuts] <- binning_cells(source, columns[!has_cuts], special[!has_cuts], options)
  binnings[has_groups] <- Map(given_groups, cells[has_groups], groups[has_groups])
  free <- !has_cuts & !has_groups
  shapes <- option_by_column(options$shape, source, columns, "shape")
  found <- search_bins(cells[free], shapes[free], source$outcome, options)
  binnings[free] <- Map(as_binning, cells[free], found)
  missing_as <- values_by_column(options$missing_as, source, columns, "missing_as")
  Map(function(binning, shape, value) {
    c(place_missing(binning, value), asked = shape %||% "auto")
  }, binnings, shapes, missing_as)
}

# Moves the missing rows to the bin of `value`. `missing_row` is where they are.
place_missing <- function(binning, value) {
  last <- nrow(binning$sums)
  row <- if (is.numeric(value)) {
    findInterval(value, binning$cuts, left.open = TRUE) + 1L
  } else {
    binning$rows[match(value, binning$keys, nomatch = 0)]
  }
  binning$missing_row <- c(row, last)[[1]]
  binning$sums <- sum_by_group(binning$sums, c(seq_len(last - 1), binning$missing_row), last)
  binning
}

# Sorted values for each column. One set for all goes to the columns of its own type.
values_by_column <- function(option, source, columns, arg) {
  is_number <- source$kinds[columns] == "number"
  Map(function(values, column, is_number) {
    if (is.null(values)) {
      return(NULL)
    }
    if (is.numeric(values) == is_number) {
      return(if (is_number) sort(unique(as.double(values))) else sort_bytes(unique(values)))
    }
    if (is.list(option)) {
      kind <- describe_kind(source$kinds[[column]])
      stop_prepline("type", column = column, c(
        "{.arg {arg}} does not suit column {.var {column}}, which is {kind}.",
        i = "Give numbers for a numeric column, and levels as strings for a categorical one."
      ))
    }
  }, option_by_column(option, source, columns, arg), columns, is_number, USE.NAMES = FALSE)
}

# What the search starts from: the `sums` of ordered cells or of levels, and those set `apart`.
binning_cells <- function(source, columns, special, options, folds = NULL) {
  kinds <- unname(source$kinds[columns])
  is_number <- kinds == "number"
  special[is_number] <- lapply(special[is_number], as.double)
  tried <- min(options$candidates, most_candidates)
  probabilities <- if (is.finite(options$candidates)) seq_len(tried) / (tried + 1) else double()
  cells <- vector("list", length(columns))
  cells[is_number] <- Map(
    function(cells, special) c(cells, list(special = special, ordered = TRUE)),
    source_cells(
      source, columns[is_number], probabilities, tried + 1, special[is_number], TRUE, folds
    ),
    special[is_number]
  )
  cells[!is_number] <- Map(
    level_cells,
    source_levels(source, columns[!is_number], by_outcome = TRUE, folds = folds),
    special[!is_number], levels_of(source, columns[!is_number]), kinds[!is_number] == "ordered"
  )
  if (is.infinite(options$candidates)) {
    sizes <- vapply(cells, function(x) if (any(x$lower < x$upper)) Inf else nrow(x$sums) - 1, 0)
    stop_past_limit(
      columns, sizes, most_candidates, "possible cuts", "Set `candidates` to a number."
    )
  }
  cells
}

level_cells <- function(summary, special, declared, ordered) {
  special <- as.character(special)
  levels <- summary$levels
  rows <- level_order(levels, declared)
  rows <- rows[!levels[rows] %in% special]
  apart <- summary$sums[c(match(special, levels), length(levels) + 1), , drop = FALSE]
  apart[is.na(apart)] <- 0
  list(
    keys = levels[rows], sums = summary$sums[rows, , drop = FALSE], apart = apart,
    special = special, ordered = ordered
  )
}

# For each set of cells: the `bins` of the cells, the `shape`, and whether it `kept_rare` rows.
search_bins <- function(cells, shapes, outcome, options) {
  problems <- Map(function(cells, shape) {
    totals <- colSums(cells$sums) + colSums(cells$apart)
    list(sums = cells$sums, totals = totals, ordered = cells$ordered, shape = shape %||% "auto")
  }, cells, shapes)
  find_bins_cpp(problems, c(options, measure = outcome_measure(outcome)), thread_count())
}

as_binning <- function(cells, found) {
  bins <- found$bins
  is_number <- is.null(cells$keys)
  n_bins <- max(bins, as.integer(is_number))
  binning <- list(
    sums = rbind(sum_by_group(cells$sums, bins, n_bins), cells$apart), n_bins = n_bins,
    special = cells$special, ordered = cells$ordered, shape = found$shape,
    kept_rare = found$kept_rare
  )
  if (is_number) {
    last <- which(diff(bins) > 0)
    binning$cuts <- shortest_decimals_cpp(cells$upper[last], cells$lower[last + 1])
  } else {
    binning$keys <- c(cells$keys, cells$special)
    binning$rows <- c(bins, n_bins + seq_along(cells$special))
  }
  binning
}

# Listed levels that have no rows here still belong to their group.
given_groups <- function(cells, groups) {
  groups <- lapply(groups, function(levels) setdiff(enc2utf8(as.character(levels)), cells$special))
  groups <- groups[lengths(groups) > 0]
  listed <- unlist(groups, use.names = FALSE)
  keys <- union(listed, cells$keys)
  bins <- rep(seq_len(length(groups) + 1), c(lengths(groups), length(keys) - length(listed)))
  cells$sums <- sum_by_group(cells$sums, match(cells$keys, keys), length(keys))
  cells$keys <- keys
  as_binning(cells, list(bins = bins, shape = "given"))
}
