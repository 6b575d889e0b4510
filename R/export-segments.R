# A card with segments, for the exports that state a card bin by bin.

# The `sheets` of the segments' cards as one, after columns that say which rows each is for.
segment_sheet <- function(card, sheets) {
  keys <- card$segments$keys
  stack_tables(Map(function(sheet, condition, key) {
    own <- new_table(
      segment_column = card$segments$column, segment_condition = condition,
      segment = rep(key, length(sheet$column))
    )
    c(own, sheet)
  }, unname(sheets), c(ifelse(is.na(keys), "missing", "equal"), "other"), c(keys, NA)))
}

# The test `rows` of the segments' cards as one table, each with a value that leads to its card.
segment_test_rows <- function(card, rows) {
  column <- card$segments$column
  keys <- card$segments$keys
  other <- switch(card$recipe$program$inputs[[column]],
    logical = c("FALSE", "TRUE"),
    number = 2 * max(abs(keys[is.finite(keys)]), 0) + 1,
    unused_label("unseen", keys)
  )
  values <- c(keys, setdiff(c(other, NA), keys))
  rows <- c(rows[seq_along(keys)], rep(rows[length(rows)], length(values) - length(keys)))
  stack_tables(Map(function(rows, value) {
    replace(as.list(rows), column, list(rep(value, max(nrow(rows), 1))))
  }, rows, values))
}

# PMML has one baseline for a column, where each segment has its own. So each bin's `points` are
# stated against its baseline, which the segment's own points make up for.
rebased_segments <- function(card) {
  if (identical(card$options[["reasons"]][["baseline"]], "average")) {
    stop_prepline("dialect", c(
      "PMML cannot measure reasons from each segment's own average applicant.",
      i = "Use {.code set_reasons(card, baseline = \"best\")}, or write each of {.fn segment_cards}."
    ))
  }
  table <- card$table
  own <- 1 + seq_along(card$segments$cards)
  baselines <- replace(segment_baselines(card), c(1, own), 0)
  is_first <- !duplicated(table[c("segment", "column")])
  points <- table$points - baselines
  points[own] <- points[own] + vapply(table$segment[own], function(label) {
    sum(baselines[is_first & table$segment %in% label])
  }, 0)
  list(points = points, baseline = c(min(points[own]), double(length(card$bin_rows) - 1)))
}
