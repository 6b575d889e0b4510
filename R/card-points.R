# From a card's bins and model to its table of points.

card_fields <- c(
  "segment", "column", "bin", "lower", "upper", "n", "share", "events", "rate", "woe",
  "adjusted_woe", "iv", "points", "flag"
)

# What the binning gives for each row of the card, and the coefficients multiply.
card_values <- function(table) table[["adjusted_woe"]] %||% table$woe

with_bins <- function(card, binned) {
  parts <- lapply(binned, card_rows)
  base <- new_table(
    column = "(base)", bin = "", lower = NA_real_, upper = NA_real_, woe = NA_real_,
    n = 0, share = 0, events = NA_real_, rate = NA_real_, iv = NA_real_, flag = NA_character_
  )
  tables <- lapply(parts, `[[`, "table")
  firsts <- cumsum(c(1L, vapply(tables, nrow, 0L)))[seq_along(tables)]
  card$table <- stack_tables(c(list(base), tables))
  if (!is.null(card$table[["adjusted_woe"]])) {
    card$table$adjusted_woe <- or_else(card$table$adjusted_woe, card$table$woe)
  }
  card$bin_rows <- unname(Map(function(part, first) part$bin_rows + first, parts, firsts))
  with_ranges(card, lapply(binned, `[[`, "range"))
}

# `ranges` has each column's two ends, or NULL.
with_ranges <- function(card, ranges) {
  ranges <- without_nulls(ranges)
  card$ranges <- new_table(
    column = as.character(names(ranges)), lower = pluck_all(ranges, 1, 0),
    upper = pluck_all(ranges, 2, 0)
  )
  card
}

# The step's bins, and a row for each kind of value that training did not have.
card_rows <- function(binned) {
  op <- binned$op
  bin_rows <- binned$bin_rows
  unmet <- which(is.na(bin_rows))
  bin_rows[unmet] <- nrow(binned$table) + seq_along(unmet)
  bins <- binned$table$bin
  is_range <- op$type == "cut" & unmet < length(bin_rows)
  is_missing <- unmet == length(bin_rows) - (op$type == "lookup")
  label <- ifelse(is_missing, missing_label(bins), unused_label("(unseen)", bins))
  added <- new_table(
    column = op$output, bin = as.character(ifelse(is_range, interval_labels(double()), label)),
    lower = ifelse(is_range, -Inf, NA_real_), upper = ifelse(is_range, Inf, NA_real_),
    woe = op$values[unmet], n = 0, share = 0, events = 0, rate = NA_real_, iv = 0,
    adjusted_woe = if (!is.null(binned$table[["adjusted_woe"]])) op$values[unmet],
    flag = if (op$strict) "an error" else "not in training"
  )
  list(table = stack_tables(list(binned$table[names(added)], added)), bin_rows = bin_rows)
}

# Sets the points from a model, and records how the source's rows fall on the card.
with_model <- function(card, source, model) {
  card$coefficients <- coefficient_table(model)
  options <- card$options
  outcome <- source_outcome(source)
  scale <- points_scale(options, model$errors[[1]])
  table <- card$table
  slopes <- model$coefficients[1 + match(table$column, model$columns)]
  points <- scale$slope * slopes * card_values(table)
  points[[1]] <- scale$base + scale$slope * model$coefficients[[1]]
  table$points <- if (options$whole_points) round(points, scale$digits) + 0 else points
  table <- if (is_numeric_card(card)) table else with_class_counts(table, card, source)
  card$table <- table[intersect(card_fields, names(table))]
  card <- compile_card(card)
  card$scores <- score_distribution(source, card)
  card$applicants <- record_applicants(source, card)
  if (is_numeric_card(card)) {
    card$statistics <- numeric_statistics(model, card$scores)
    card$table[1, c("n", "share", "rate")] <- list(card$statistics$n, 1, card$statistics$mean)
  } else {
    card$statistics <- fit_statistics(model, card$scores, outcome)
  }
  new_fit("scorecard", card)
}

# A refit counts its own rows; otherwise the bins' counts hold.
with_class_counts <- function(table, card, source) {
  outcome <- source_outcome(source)
  is_refit <- !is.null(card[["refit"]])
  sums <- if (is_refit) {
    count_card_rows(card, source)
  } else {
    cbind(table$n - table$events, table$events)
  }
  sums[1, ] <- outcome$weights
  table$n <- rowSums(sums)
  table$share <- table$n / table$n[[1]]
  table$events <- sums[, 2]
  table$rate <- sums_rate(sums, outcome)
  table$iv <- (sums[, 2] / sums[1, 2] - sums[, 1] / sums[1, 1]) * table$woe
  table
}

# The weight in each row of the card, in all or by the outcome.
count_card_rows <- function(card, source, by_outcome = TRUE) {
  rows <- row_program(card, card$recipe$program)
  labels <- as.character(seq_len(nrow(card$table)))
  is_row <- op_outputs(rows$ops) %in% rows$outputs
  source$state$ops <- rows$ops
  source$state$ops[is_row] <- lapply(rows$ops[is_row], function(op) {
    replace(op, c("kind", "levels", "values"), list("factor", labels, as.integer(op$values)))
  })
  sums <- matrix(0, length(labels), outcome_width(if (by_outcome) source_outcome(source)))
  for (summary in source_levels(source, unname(rows$outputs), by_outcome)) {
    sums[as.integer(summary$levels), ] <- summary$sums[seq_along(summary$levels), ]
  }
  sums
}

# Each score with its rows and events, or a number's sum; or, past 1,000 distinct scores, narrow
# ranges of them.
score_distribution <- function(source, card) {
  source$state$ops <- card$program$ops
  score <- card$program$outputs[["score"]]
  scores <- score_prebins(source, score, by_outcome = TRUE)
  new_table(
    lower = scores$lower, upper = scores$upper,
    n = sums_weight(scores$sums, source_outcome(source)),
    events = sums_events(scores$sums, source_outcome(source))
  )
}

score_prebins <- function(source, score, by_outcome) {
  source_prebins(source, score, 1:499 / 500, 1000, by_outcome = by_outcome)[[1]]
}

fit_statistics <- function(model, scores, outcome) {
  classes <- c(sum(scores$n - scores$events), sum(scores$events))
  n <- sum(classes)
  deviance <- model$sums$deviance
  size <- length(model$coefficients)
  gini <- grouped_gini(-scores$lower, scores$events, scores$n - scores$events)
  gap <- cumsum(scores$events) / classes[[2]] - cumsum(scores$n - scores$events) / classes[[1]]
  new_table(
    n = n, events = classes[[2]], deviance = deviance,
    null_deviance = -2 * sum(classes * log(classes / n)) * likelihood_scale(outcome),
    aic = deviance + 2 * size, bic = deviance + log(outcome_rows(outcome)) * size,
    auc = (1 + gini) / 2, gini = gini, ks = max(abs(gap))
  )
}
