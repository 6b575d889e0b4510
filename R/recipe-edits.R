# The record of what a person changed by hand in a step.

no_edits <- function() {
  new_table(
    column = character(), edit = character(), reason = character(), iv_before = double(),
    iv_after = double(), broken = character()
  )
}

edit_log <- function(recipe) stack_tables(c(list(no_edits()), lapply(recipe$steps, `[[`, "edits")))

format_edits <- function(recipe) {
  log <- edit_log(recipe)
  if (nrow(log) > 0) {
    latest <- take_rows(log, !duplicated(log$column, fromLast = TRUE))
    notes <- ifelse(is.na(latest$broken), "", paste0(" (breaks ", latest$broken, ")"))
    paste("Edited by hand:", list_some(paste0(latest$column, notes)))
  }
}
