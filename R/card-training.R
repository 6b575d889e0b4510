# An edit must be given the rows that the bins were fitted on.

stop_other_table <- function() {
  stop_prepline("training", c(
    "{.arg data} is not the table that the bins were fitted on, so other bins would change too.",
    i = "Give that table, or first move to this one with {.fn update}."
  ))
}

check_same_training <- function(recipe, source) {
  totals <- function(n_rows, outcome) c(n_rows, outcome$weights, outcome$center)
  given <- totals(source$table$n_rows, source_outcome(source))
  if (!isTRUE(all.equal(given, totals(recipe$n_rows, recipe$outcome)))) stop_other_table()
}
