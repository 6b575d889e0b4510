# The card itself. Its `table` has a first row for the base points, and then the rows of each
# column. `slots` says, for each value of a column's binning operation, which row that is.

with_bins <- function(card, binned) {
  parts <- lapply(binned, card_rows)
  base <- new_table(
    column = "(base)", bin = "", lower = NA_real_, upper = NA_real_, woe = NA_real_,
    flag = NA_character_
  )
  tables <- lapply(parts, `[[`, "table")
  firsts <- cumsum(c(1L, vapply(tables, nrow, 0L)))[seq_along(tables)]
  card$table <- stack_tables(c(list(base), tables))
  card$slots <- unname(Map(function(part, first) part$slots + first, parts, firsts))
  card
}

# The step's bins, and a row for each kind of value that training did not have.
card_rows <- function(binned) {
  op <- binned$op
  slots <- binned$slots
  unmet <- which(is.na(slots))
  slots[unmet] <- nrow(binned$table) + seq_along(unmet)
  bins <- binned$table$bin
  is_range <- op$type == "cut" & unmet < length(slots)
  is_missing <- unmet == length(slots) - (op$type == "lookup")
  label <- ifelse(is_missing, missing_label(bins), unused_label("(unseen)", bins))
  added <- new_table(
    column = op$output, bin = as.character(ifelse(is_range, interval_labels(double()), label)),
    lower = ifelse(is_range, -Inf, NA_real_), upper = ifelse(is_range, Inf, NA_real_),
    woe = op$values[unmet], flag = if (op$strict) "an error" else "not in training"
  )
  list(table = stack_tables(list(binned$table[names(added)], added)), slots = slots)
}

# Sets the points from a model, and records how the source's rows fall on the card.
with_model <- function(card, source, model) {
  card$coefficients <- coefficient_table(model)
  options <- card$options
  factor <- options$pdo / log(2)
  table <- card$table
  points <- -factor * model$coefficients[1 + match(table$column, model$columns)] * table$woe
  points[[1]] <- options$base_score - factor * (log(options$base_odds) + model$coefficients[[1]])
  table$points <- if (options$whole_points) round(points) + 0 else points

  counted <- source_with_card(source, card, seq_len(nrow(table)), as_factor = TRUE)
  sums <- matrix(0, nrow(table), 2)
  sums[1, ] <- source$outcome$weights
  for (summary in source_levels(counted, model$columns, by_outcome = TRUE)) {
    sums[as.integer(summary$levels), ] <- summary$sums[seq_along(summary$levels), ]
  }
  table$n <- rowSums(sums)
  table$share <- table$n / table$n[[1]]
  table$events <- sums[, 2]
  table$rate <- sums_rate(sums, source$outcome)
  table$iv <- (sums[, 2] / sums[1, 2] - sums[, 1] / sums[1, 1]) * table$woe
  card$table <- table[c(
    "column", "bin", "lower", "upper", "n", "share", "events", "rate", "woe", "iv", "points", "flag"
  )]
  card$scores <- score_distribution(source, card)
  card$statistics <- fit_statistics(model, card$scores)
  card
}

# The recipe's operations, with each column's binning giving its row's entry of `values`.
card_ops <- function(card, values, as_factor = FALSE) {
  ops <- card$recipe$ops
  last <- binning_positions(card)
  ops[last] <- Map(function(op, slots) {
    op$values <- if (as_factor) as.integer(values[slots]) else as.double(values[slots])
    if (as_factor) op[c("kind", "levels")] <- list("factor", as.character(values))
    op
  }, ops[last], card$slots)
  ops
}

binning_positions <- function(card) {
  made <- pluck_all(card$recipe$ops, "output", "")
  length(made) + 1 - match(card$recipe$outputs, rev(made))
}

source_with_card <- function(source, card, values, as_factor = FALSE) {
  source$ops <- card_ops(card, values, as_factor)
  source
}

# The name of the last column that scoring operations give.
result_name <- function(card) unused_label("score", card$recipe$outputs)

score_ops <- function(card) {
  columns <- card$recipe$outputs
  points <- card$table$points
  total <- op_linear(columns, result_name(card), rep(1, length(columns)), points[[1]])
  c(card_ops(card, points), list(total))
}

probability_ops <- function(card) {
  estimate <- card$coefficients$estimate
  name <- result_name(card)
  link <- op_linear(card$recipe$outputs, name, estimate[-1], estimate[[1]])
  c(card$recipe$ops, list(link, op_logistic(name)), calibration_ops(card[["calibrator"]], name))
}

# Each score with its rows and events or, past 1,000 distinct scores, narrow ranges of them.
score_distribution <- function(source, card) {
  source$ops <- score_ops(card)
  cells <- source_cells(source, result_name(card), 1:499 / 500, 1000, by_outcome = TRUE)[[1]]
  new_table(
    lower = cells$lower, upper = cells$upper, n = rowSums(cells$sums), events = cells$sums[, 2]
  )
}

fit_statistics <- function(model, scores) {
  classes <- c(sum(scores$n - scores$events), sum(scores$events))
  n <- sum(classes)
  deviance <- model$sums$deviance
  size <- length(model$coefficients)
  gini <- grouped_gini(-scores$lower, scores$events, scores$n - scores$events)
  gap <- cumsum(scores$events) / classes[[2]] - cumsum(scores$n - scores$events) / classes[[1]]
  new_table(
    n = n, events = classes[[2]], deviance = deviance,
    null_deviance = -2 * sum(classes * log(classes / n)), aic = deviance + 2 * size,
    bic = deviance + log(n) * size, auc = (1 + gini) / 2, gini = gini, ks = max(abs(gap))
  )
}
