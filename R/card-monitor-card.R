# A card's look at some rows, against its own record of training. look_at() lists the parts.

card_look <- function(card, data, tables) {
  check_has_record(card, "Monitoring")
  program <- bin_program(card)
  table <- bind_program(program, data, if_recognised, tables = tables, arg = "data")
  scores <- c(card$program$outputs["score"], risk_output(card))
  result <- run_ops(table, c(scores, program$outputs))
  check_joined_keys(table, which(result$unseen > 0))
  columns <- Map(function(column, output, bin) {
    c(binned_rows(card, column, bin), card_column_look(card, column, output, table, result$unseen))
  }, card$recipe$outputs, program$outputs, result$columns[-seq_along(scores)])
  if (is_segmented(card)) {
    # Only the card of all the rows knows the whole of each column's range.
    pooled <- card_look(utils::tail(card$segments$cards, 1)[[1]], data, tables)$columns
    for (name in names(pooled)) columns[[name]]["strangers"] <- pooled[[name]]["strangers"]
  }
  card_score_look(card, result$columns[[1]], if (has_scale(card)) result$columns[[2]], columns)
}

card_score_look <- function(card, score, risk, columns) {
  force(columns)
  applicants <- card_applicants(card)
  scores <- applicants$scores
  cuts <- band_starts(scores, 10)[-1]
  band <- function(score) interval_numbers(score, cuts, "left")
  list(
    predicted = risk %||% -score, has_scale = has_scale(card),
    unit = training_unit(card), columns = columns,
    score = list(
      value = score, band = band(score), sign = -1,
      mean = sum(applicants$share * card$table$points),
      n = c(sum_by_group(cbind(scores$n), band(scores$lower), length(cuts) + 1))
    )
  )
}

# The card's program, with each column's bins numbered from 1 as its outputs.
bin_program <- function(card) {
  column <- card$table$column[-1]
  row_program(card, card$program, c(NA, stats::ave(seq_along(column), column, FUN = seq_along)))
}

# The bound `table` gives each row's bin as `output`, and its operations met `n_unseen` new levels.
card_column_look <- function(card, column, output, table, n_unseen) {
  input <- watched_input(card, column)
  raw <- table$columns[[input]]
  unseen <- unseen_rows(table, output, input, n_unseen)
  list(
    missing = if (is.double(raw)) nan_rows_cpp(raw) else if (anyNA(raw)) which(is.na(raw)),
    strangers = if (length(unseen) > 0) {
      list(rows = unseen, values = as.character(raw[unseen]), are_levels = TRUE)
    } else {
      beyond_range(card, column, table, output)
    }
  )
}

# Each row's `bin` of a column, and the column's `baseline`.
binned_rows <- function(card, column, bin) {
  at <- setdiff(which(card$table$column == column), 1)
  own <- take_rows(card$table, at)
  own$n <- card_applicants(card)$n[at]
  own$risk <- if (is_numeric_card(card) || is_segmented(card)) own$rate else own$woe
  list(bin = bin, baseline = own)
}

# The table's column whose gaps and new levels count for one of the card's.
watched_input <- function(card, column) {
  inputs <- prune_ops(card$recipe$program$ops, column)$inputs
  c(intersect(column, inputs), setdiff(inputs, card[["segments"]]$column), inputs)[[1]]
}

training_range <- function(card, column) {
  ranges <- card[["ranges"]]
  at <- match(column, ranges$column)
  if (!is.na(at)) c(ranges$lower[[at]], ranges$upper[[at]])
}

# The numbers that reach a column's bins from outside its training range, and are no known code.
beyond_range <- function(card, column, table, output) {
  range <- training_range(card, column)
  if (is.null(range)) {
    return(NULL)
  }
  position <- match(output, op_outputs(table$ops))
  op <- table$ops[[position]]
  table$ops <- table$ops[seq_len(position - 1)]
  x <- if (op$input %in% op_outputs(table$ops)) {
    run_ops(table, op$input)$columns[[1]]
  } else {
    table$columns[[op$input]]
  }
  outside_of(as_numbers(x), range[[1]], range[[2]], op[["special"]])
}

# Which rows hold a level that the first lookup of `input` on the way to `output` did not know.
unseen_rows <- function(table, output, input, n_unseen) {
  first <- first_lookup(table$ops, output, input)
  if (is.na(first) || n_unseen[[first]] == 0) {
    return(integer())
  }
  table$ops <- c(table$ops[seq_len(first - 1)], list(unseen_flag(table$ops[[first]], input)))
  which(run_ops(table, input)$columns[[1]] == 1)
}

first_lookup <- function(ops, output, input) {
  is_lookup <- vapply(ops, function(op) op$type == "lookup" && op$input == input, TRUE)
  match(TRUE, is_lookup & prune_ops(ops, output)$is_kept)
}

unseen_flag <- function(lookup, output) {
  op_lookup(lookup$input, lookup$keys, c(double(length(lookup$keys) + 1), 1), output = output)
}

# The training rows' weight over their effective size, or NULL without sampling weights.
training_unit <- function(card) {
  outcome <- card$recipe$outcome
  if (!is.null(outcome$information)) {
    sum(outcome$weights / outcome$information) / sum(outcome$weights)
  }
}
