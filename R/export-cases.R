# The card in terms of the raw columns, for systems that know nothing of the steps before binning.

# For each column on the card, a table with a row for each case of its raw `input`: the `condition`
# ("missing", "special", "range", "level" or "other", to be tried in that order), its `lower` and
# `upper` ends or its `level`, and the `row` of the card that it leads to. Cases that the card
# treats as errors are left out.
card_cases <- function(card) {
  rows <- row_program(card, card$recipe$program)
  lapply(rlang::set_names(card$recipe$outputs), function(column) {
    path <- prune_ops(rows$ops, rows$outputs[[column]])
    first <- Find(function(op) op$type != "fill", path$ops)
    if (length(path$inputs) > 1) first <- Find(function(op) length(op$input) > 1, path$ops)
    if (!first$type %in% c("cut", "lookup")) {
      stop_prepline("dialect", column = column, c(
        "The bins of {.var {column}} cannot be stated exactly in its raw values, because of step
         {first$step}, {.fn {card$recipe$steps[[first$step]]$type}}.",
        i = "Leave the column out of that step, or do that step's work before the card."
      ))
    }
    cases <- raw_cases(first)
    if (card$recipe$program$inputs[[path$inputs]] == "logical") {
      cases <- take_rows(cases, cases$condition == "missing")
      cases <- stack_tables(list(cases, new_cases("level", level = c("FALSE", "TRUE"))))
    }
    cases$input <- path$inputs
    probes <- rlang::set_names(list(case_values(cases)), path$inputs)
    cases$row <- run_column(probes, path$ops, rows$outputs[[column]])
    take_rows(cases, !card$table$flag[cases$row] %in% "an error")
  })
}

new_cases <- function(condition, lower = NA_real_, upper = lower, level = NA_character_) {
  new_table(condition = condition, lower = lower, upper = upper, level = level)
}

raw_cases <- function(op) {
  stack_tables(c(list(new_cases("missing")), if (op$type == "cut") {
    list(new_cases("special", op$special), new_cases("range", c(-Inf, op$cuts), c(op$cuts, Inf)))
  } else {
    unseen <- unused_label("unseen", op$keys)
    list(new_cases("level", level = op$keys), new_cases("other", level = unseen))
  }))
}

# A value that meets each case, and no earlier one.
case_values <- function(cases) {
  if (!"range" %in% cases$condition) {
    return(cases$level)
  }
  is_range <- cases$condition == "range"
  replace(cases$lower, is_range, just_above(cases$lower[is_range], cases))
}

just_above <- function(x, cases) {
  ends <- c(cases$lower, cases$upper)
  lowest <- min(ends[is.finite(ends)], 0)
  ifelse(x == -Inf, lowest * 2 - 1, x + pmax(abs(x) * 2^-53 * (1 + 2^-52), 1e-300))
}
