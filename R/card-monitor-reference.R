# Any fit's look at some rows, against a table of reference. look_at() lists the parts.

# What the fit makes of the reference rows, or NULL for a card that has its own record. The
# `weights` of the watched rows serve here too, unless they are a vector of their own.
monitor_baseline <- function(fit, reference, tables, weights = NULL) {
  if (is.null(reference)) {
    if (is_card(fit)) {
      return(NULL)
    }
    stop_prepline("argument", argument = "reference", c(
      "A {fit_kind(fit)} keeps no record of its training rows to compare with.",
      i = "Give those rows, or others that you trust, as {.arg reference}."
    ))
  }
  recipe <- recipe_of(fit)
  named <- if (!is.null(weights)) mentioned_names(weights)
  reference <- fit_table(recipe, collected_inputs(recipe, reference, named), named)
  check_table(reference)
  if (nrow(reference) == 0) stop_prepline("empty", "{.arg reference} has no rows.")
  periods <- list(number = rep(1L, nrow(reference)), labels = "all")
  is_shared <- !is.null(weights) &&
    (rlang::quo_is_null(weights) || any(named %in% names(reference)))
  weights <- sample_weights(recipe, reference, if (is_shared) weights)
  c(
    watched_values(fit, reference, tables),
    list(rows = watched_rows(recipe, reference, periods, weights, alarm_limits()))
  )
}

# The columns of a lazy table that a fit reads, and any that are `named`, as a data frame.
collected_inputs <- function(recipe, data, named = NULL) {
  if (!is_lazy(data)) {
    return(data)
  }
  columns <- c(names(recipe_kinds(recipe, FALSE)), recipe$weights, recipe$design[["group"]], named)
  columns <- intersect(colnames(data), columns)
  as.data.frame(dplyr::collect(dplyr::select(data, dplyr::all_of(columns))))
}

# The `predicted` values, the `raw` columns that the fit reads, and the `columns` to watch: the
# prepared ones, and the raw ones that have no prepared namesake.
watched_values <- function(fit, data, tables) {
  recipe <- recipe_of(fit)
  program <- recipe$program
  watched <- function(kinds) {
    names <- names(kinds)[kinds %in% c("number", category_kinds)]
    setdiff(names, c(recipe$outcome$column, unlist(recipe$design[c("group", "time")])))
  }
  prepared <- predict(recipe, data, training = if_recognised, tables = tables)
  columns <- lapply(as_columns(prepared, watched(output_kinds(program))), numbers_or_text)
  inputs <- program$inputs[intersect(watched(program$inputs), names(data))]
  raw <- conform_columns(data, inputs, "data", levels_of = recipe_levels(recipe))
  raw <- lapply(raw, numbers_or_text)
  list(
    predicted = if (fit_kind(fit) != "recipe") {
      predict(fit, data, training = if_recognised, tables = tables)
    },
    columns = c(columns, raw[setdiff(names(raw), names(columns))]), raw = raw
  )
}

numbers_or_text <- function(x) if (is.numeric(x)) as_numbers(x) else as.character(x)

# `seen` is as from watched_values().
values_look <- function(fit, seen, baseline) {
  rows <- baseline$rows
  weights <- rows$counts[, 1]
  bins <- ranked_bins(fit)
  names <- names(baseline$columns)
  names <- rlang::set_names(union(intersect(bins$column, names), names))
  columns <- lapply(names, function(column) {
    woe <- bins_of_column(bins, column)
    look <- binned_look(seen$columns[[column]], baseline$columns[[column]], rows, woe)
    raw <- seen$raw[[column]]
    look$missing <- which(is.na(raw %||% seen$columns[[column]]))
    if (!is.null(raw)) look$strangers <- strangers_to(raw, baseline$raw[[column]])
    look
  })
  score <- if (is.vector(seen$predicted)) {
    look <- binned_look(seen$predicted, baseline$predicted, rows, NULL)
    list(
      value = seen$predicted, band = look$bin, sign = 1, n = look$baseline$n,
      mean = stats::weighted.mean(baseline$predicted, weights)
    )
  }
  list(
    predicted = seen$predicted, has_scale = TRUE, score = score, columns = columns,
    unit = if (rows$is_sampling) sum(weights) / effective_size(weights)
  )
}

# Each value's `bin`, and the `baseline` of the `reference` values that decide the bins.
binned_look <- function(values, reference, rows, woe) {
  binning <- watch_binning(reference, woe)
  bin <- binning(reference)
  sums <- sum_by_group(rows$counts, as.integer(bin), nlevels(bin))
  list(bin = as.integer(binning(values)), baseline = new_table(
    bin = levels(bin), n = sums[, 1], rate = or_else(sums[, 3] / sums[, 2], NA_real_),
    risk = NA_real_, points = NA_real_
  ))
}

strangers_to <- function(x, reference) {
  if (is.numeric(x)) {
    known <- reference[!is.na(reference)]
    return(outside_of(x, min(known, Inf), max(known, -Inf)))
  }
  rows <- which(!is.na(x) & !x %in% reference)
  list(rows = rows, values = x[rows], are_levels = TRUE)
}

# The bins of every column, the most informative first.
ranked_bins <- function(x) {
  table <- if (is_card(x)) {
    take_rows(x$table, -1)
  } else {
    steps <- Filter(function(step) step$type == "bin_woe", recipe_of(x)$steps)
    if (length(steps) > 0) stack_tables(lapply(steps, `[[`, "table"))
  }
  if (NROW(table) > 0) {
    iv <- stats::ave(or_else(table$iv, 0), table$column, FUN = sum)
    take_rows(table, order(-iv, table$column))
  }
}

bins_of_column <- function(bins, column) {
  if (!is.null(bins)) take_rows(bins, bins$column == column)
}

# A function that gives values their bins: a binning step's own, the commonest values, or deciles,
# whose `cuts` are then its attribute.
watch_binning <- function(reference, woe) {
  distinct <- sort(unique(reference), method = "radix")
  if (is.numeric(reference) && NROW(woe) > 0 && all(distinct %in% card_values(woe))) {
    keys <- unique(card_values(woe))
    labels <- vapply(keys, function(key) toString(woe$bin[card_values(woe) == key]), "")
  } else if (is.numeric(reference) && length(distinct) > 12) {
    cuts <- source_quantile_gaps(memory_source(new_table(x = reference), NULL), "x", 1:9 / 10)[[1]]
    labels <- c(interval_labels(cuts), "(missing)")
    return(structure(cuts = cuts, function(x) {
      bin <- or_else(interval_numbers(x, cuts), length(labels))
      factor(bin, seq_along(labels), labels)
    }))
  } else {
    counts <- tabulate(match(reference, distinct), length(distinct))
    keys <- distinct[sort(utils::head(order(-counts), 12))]
    labels <- if (is.numeric(keys)) sprintf("%.4g", keys) else as.character(keys)
    keys <- as.vector(keys)
  }
  labels <- make.unique(c(labels, "(other)", "(missing)"), " #")
  known <- if (is.numeric(keys)) {
    special_matches_cpp(keys)
  } else {
    list(values = keys, of = seq_along(keys))
  }
  function(x) {
    bin <- or_else(known$of[match(as.vector(x), known$values)], length(keys) + 1)
    factor(bin + is.na(x), seq_along(labels), labels)
  }
}
