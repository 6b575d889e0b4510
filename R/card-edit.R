#' Edit a column's bins by hand
#'
#' Changes the bins that [bin_woe()] found for one column, in a recipe or a scorecard, and refits
#' whatever follows. Each edit is recorded with its reason and the information value before and
#' after. An edit that breaks one of the step's limits, or the shape that the bins had, is made,
#' with a warning and a note in the record.
#'
#' A joint card keeps its other columns' bins, and fits all its points again.
#'
#' Edited bins stay as they are when [update()] refits on other rows, and a scorecard's filters keep
#' their column. Give one edit in each call.
#'
#' @param x A fitted recipe or scorecard.
#' @param data The table that its bins were fitted on.
#' @param column The column's name.
#' @param cuts All the cuts of a numeric column.
#' @param move An existing cut and its new place, as `c(from, to)`.
#' @param merge The numbers of bins to merge, as `tidy(x, "bin_woe")` shows them. Intervals must be
#'   neighbours. The bin for missing values may be among them.
#' @param split New cuts for a numeric column, or levels to move to a new bin.
#' @param groups All the groups of a categorical column, as a list of levels. Levels that it leaves
#'   out share one more bin.
#' @param reason Why, for the record.
#' @param weights Needed only if `x` was fitted with a vector of weights.
#' @return `x`, refitted. `tidy(x, "bin_woe", detail = "edits")` gives the record, and so does a
#'   scorecard's `summary()`.
#' @references Gruzdev, A. (2023). *Preliminary Data Preparation in Python*, volume 2, part 3,
#'   section 16.2.11.
#' @family binning steps
#' @examplesIf requireNamespace("modeldata", quietly = TRUE)
#' loans <- modeldata::credit_data
#' card <- fit_scorecard(Status ~ ., loans, event = "bad")
#' card <- edit_bins(card, loans, Seniority, cuts = c(1, 5, 10), reason = "Policy bands")
#' tidy(card, "bin_woe", detail = "edits")
#' @export
edit_bins <- function(x, data, column, cuts = NULL, move = NULL, merge = NULL, split = NULL,
                      groups = NULL, reason = "", weights) {
  x <- checked_fit(x, c("recipe", "scorecard"))
  check_given(data)
  data <- refit_data(recipe_of(x), data)
  check_string(reason)
  if (!is.null(x[["refit"]])) {
    stop_prepline("edit", c(
      "This card's {x$refit} came from other rows than its bins, and an edit would undo that.",
      i = "Edit the card as it was first fitted, and then {.fn update} it again."
    ))
  }
  recipe <- recipe_of(x)
  known <- c(recipe$predictors, unlist(lapply(recipe$steps, `[[`, "columns")))
  column <- column_names(rlang::enquo(column), known)
  check_string(column)
  edits <- list(cuts = cuts, move = move, merge = merge, split = split, groups = groups)
  edit <- without_nulls(edits)
  if (length(edit) != 1) stop_prepline("argument", "Give one of {.or {.arg {names(edits)}}}.")

  at <- find_binning_step(recipe, column)
  before <- recipe$steps[[at]]
  steps <- stored_steps(recipe)
  steps[[at]]$options <- edited_options(before, column, names(edit), edit[[1]])
  steps[[at]]$edits <- list(column = c(before$edits$column, column))
  plan <- start_refit(recipe, data, steps, if (!missing(weights)) rlang::enquo(weights))
  check_same_training(recipe, plan$source)
  x <- if (is_card(x)) edited_card(without_calibrator(x), plan, before) else fit_plan(plan)

  recipe <- recipe_of(x)
  entry <- edit_entry(before, recipe$steps[[at]], column, edit, reason)
  recipe$steps[[at]]$edits <- stack_tables(list(before$edits %||% no_edits(), entry))
  if (is_card(x)) replace(x, "recipe", list(recipe)) else recipe
}

# A joint card keeps its columns and their bins, and only its points are fitted again.
edited_card <- function(card, plan, before) {
  if (!is_joint(card$options)) {
    return(build_scorecard(plan, card$options))
  }
  replace(build_scorecard(plan, card$options, held = before), "excluded", card["excluded"])
}

find_binning_step <- function(recipe, column) {
  bins_column <- function(step) step$type == "bin_woe" && column %in% step$columns
  at <- Position(bins_column, recipe$steps, right = TRUE)
  if (is.na(at)) {
    stop_prepline("absent", column = column, c(
      "No {.fn bin_woe} step has binned a column {.var {column}}.",
      i = "Check the spelling. If a filter dropped it, a scorecard can keep it with {.arg force}."
    ))
  }
  at
}

edit_entry <- function(before, after, column, edit, reason) {
  others <- function(step) {
    fields <- setdiff(names(step$table), c("woe", "adjusted_woe", "iv", "flag"))
    take_rows(step$table[fields], step$table$column != column)
  }
  if (!isTRUE(all.equal(others(before), others(after)))) stop_other_table()
  overview <- function(step) take_rows(step$details$columns, step$columns == column)
  broken <- overview(after)$broken
  if (!is.na(broken)) {
    message <- "The edited bins of {.var {column}} break {broken}."
    warn_prepline("constraint", message, column = column)
  }
  new_table(
    column = column, edit = paste(names(edit), "=", deparse1(edit[[1]])), reason = reason,
    iv_before = overview(before)$iv, iv_after = overview(after)$iv, broken = broken
  )
}
