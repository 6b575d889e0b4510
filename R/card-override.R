# Points that a person has set. A card's options list them as `overrides`, by `column` and `bin`.
# They replace the fitted ones after every fit, together with those bins' parts in the log odds, so
# that the probability follows the points.

# `source` has the operations of the card's recipe.
with_overrides <- function(card, source) {
  overrides <- card$options[["overrides"]]
  if (NROW(overrides) == 0) {
    return(card)
  }
  rows <- 1 + vctrs::vec_match(overrides[c("column", "bin")], card$table[-1, c("column", "bin")])
  column <- unique(overrides$column[is.na(rows)])
  if (length(column) > 0) {
    warn_prepline("override", column = column, bin = overrides$bin[is.na(rows)], c(
      "The card no longer has the bin {.val {overrides$bin[is.na(rows)]}} of {.var {column}}, so
       the points that were set for it do not apply.",
      i = "Set the points of its new bins with {.fn edit_bins}."
    ))
  }
  card <- with_set_points(card, rows[!is.na(rows)], overrides$points[!is.na(rows)])
  rescored(card, source)
}

with_set_points <- function(card, rows, points) {
  table <- card$table
  values <- card_values(table)
  terms <- 1 + match(table$column, card$recipe$outputs)
  # A column that the fit gave no slope can hold points only once it has one.
  idle <- intersect(terms[rows], which(card$coefficients$estimate == 0))
  values[setdiff(which(terms %in% idle), 1)] <- 0
  card$coefficients$estimate[idle] <- 1
  slopes <- points_scale(card$options, 1)$slope * card$coefficients$estimate[terms[rows]]
  table$adjusted_woe <- replace(values, rows, points / slopes)
  table[rows, c("points", "flag")] <- list(points, "points set by hand")
  card$table <- table[intersect(card_fields, names(table))]
  ops <- card$recipe$program$ops
  at <- binning_positions(card, ops)
  card$recipe$program$ops[at] <- Map(function(op, rows) {
    replace(op, "values", list(table$adjusted_woe[rows]))
  }, ops[at], card$bin_rows)
  card
}

# The rows of the card for some bins of a column, given by number or by label.
override_rows <- function(card, column, bin) {
  own <- setdiff(which(card$table$column == column), 1)
  if (length(own) == 0) {
    stop_edit(column, "It is not on the card, so it has no points; keep it with {.arg force}.")
  }
  labels <- card$table$bin[own]
  rows <- own[match(bin, if (is.numeric(bin)) seq_along(own) else labels)]
  if (length(rows) == 0 || anyNA(rows) || anyDuplicated(rows)) {
    stop_edit(column, "{.arg bin} takes numbers up to {length(own)}, or labels: {.val {labels}}.")
  }
  if (any(card$table$flag[rows] %in% "an error")) {
    stop_edit(column, "Such a value is an error on this card, so it gets no points.")
  }
  rows
}

# The card's options with `points` for some of its `rows`, where NA removes any that were set.
overridden_options <- function(card, rows, points) {
  options <- card$options
  is_whole <- options$whole_points && !identical(options[["family"]], "gaussian")
  given <- points[!is.na(points)]
  are_numbers <- length(given) == 0 || (is.numeric(given) && all(abs(given) < 1e9))
  if (!are_numbers || !length(points) %in% c(1, length(rows))) {
    stop_argument("points", "a finite number or NA, or one for each `bin`", points)
  }
  if (is_whole && any(given %% 1 != 0)) {
    stop_argument("points", "whole numbers, as the card's other points are", points)
  }
  new <- new_table(
    column = card$table$column[rows], bin = card$table$bin[rows], points = as.double(points)
  )
  all <- stack_tables(list(options[["overrides"]], new))
  all <- take_rows(all, !duplicated(all[c("column", "bin")], fromLast = TRUE) & !is.na(all$points))
  options$overrides <- if (nrow(all) > 0) all
  options$force <- union(options$force, new$column)
  options
}
