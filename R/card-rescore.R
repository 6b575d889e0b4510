# A card whose points were set by other means than a fit, with its program, and the scores and
# statistics of the source's rows. `size` is the number of coefficients that were fitted.
rescored <- function(card, source, size = nrow(card$coefficients)) {
  card <- compile_card(card)
  card$scores <- score_distribution(source, card)
  card$applicants <- record_applicants(source, card)
  source$state$ops <- card$program$ops
  outcome <- source_outcome(source)
  card$statistics <- if (is_numeric_card(card)) {
    numeric_statistics(list(errors = card_errors(card, source)), card$scores)
  } else {
    sums <- card_sums(source, card$recipe$outputs, card$coefficients$estimate)
    fit_statistics(list(sums = sums, coefficients = double(size)), card$scores, outcome)
  }
  new_fit("scorecard", card)
}

# The standard deviation of a numeric outcome, and the root of the mean squared residual.
card_errors <- function(card, source) {
  y <- source_outcome(source)$column
  residual <- paste0(program_prefix(card$program, "residual"), y)
  op <- op_formula(residual, quote(y - p), y = y, p = risk_output(card)[[1]])
  moments <- source_moments(source_with_ops(source, list(op)), c(y, residual))
  sqrt(moments$squares / moments$n + c(0, moments$mean[[2]]^2))
}

# The source with a fitted program's operations, once its columns are found to suit them.
source_with_program <- function(source, program, tables) {
  table <- source$table
  if (in_database(source)) {
    if (!is.null(tables)) stop_argument("tables", "NULL for a refit in a database", tables)
    database_query(table$database, program$inputs, "data")
    source$table$read_as <- program$inputs
  } else {
    if (!in_memory(source)) stop_dense_only("A scorecard")
    data <- new_data_frame(table$columns, table$n_rows)
    bound <- bind_program(program, data, FALSE, tables = tables, arg = "data", cache = table$cache)
    outcome <- setdiff(source_outcome(source)$column, names(bound$columns))
    source$table$columns <- c(bound$columns, table$columns[outcome])
  }
  source_with_ops(source, program$ops)
}
