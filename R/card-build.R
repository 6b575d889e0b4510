# From a plan and its options to a card, by either method.

# `held` is for an edit of a joint card; see joint_model().
build_scorecard <- function(plan, options, held = NULL) {
  options <- with_card_family(options, plan$source)
  check_can_calibrate(options, plan$source)
  fit <- function(plan, held = NULL) uncalibrated_card(plan, options, held)
  card <- fit(plan, held)
  if (!any(vapply(plan$steps, function(step) length(step$edits) > 0, TRUE))) report_card_codes(card)
  with_own_calibrator(card, plan$source, plan$steps, fit)
}

uncalibrated_card <- function(plan, options, held) {
  source <- plan$source
  if (!in_memory(source) && !in_database(source)) stop_dense_only("A scorecard")
  source$design[c("needs_fold_codes", "tests_columns")] <- list(TRUE, TRUE)
  edited <- unlist(lapply(plan$steps, function(step) step$edits$column))
  # A step may yet make a column of a name that now means a variable.
  at_hand <- names(source_kinds(source))
  forced <- c(resolve_column(options$force, at_hand), resolve_column(options$force, NULL))
  source$design$protected <- c(forced, edited)
  types <- pluck_all(plan$steps, "type", "")
  is_own <- is_joint(options) & types == "bin_woe"
  source <- fit_steps(source, plan$steps[!is_own])
  columns <- live_columns(source)
  options["force"] <- list(unique(resolve_column(options$force, names(source_kinds(source)))))
  check_number(options$max_columns, length(options$force), infinite = TRUE, arg = "max_columns")
  check_has_columns(columns, options$force, "the prepared table")
  check_kinds(source_kinds(source, options$force), c("number", category_kinds), "force =")
  fitted <- if (is_joint(options)) {
    step <- c(plan$steps[is_own], list(joint_binning_step(options[["codes"]])))[[1]]
    # A refit keeps the pairs that were found.
    joint_model(
      source, step, replace(options, "pairs", options$pairs * !"add_grids" %in% types), held
    )
  } else {
    classic_model(bin_the_rest(source, options[["codes"]]), options)
  }
  source <- fitted$source
  model <- fitted$model
  if (length(model$columns) == 0) {
    warn_prepline("empty", c(
      "No column predicts the outcome, so every row gets the same score.",
      i = "{.fn summary} says why each column was left out."
    ))
  }
  warn_off_card(setdiff(edited, model$columns))
  left_out <- columns[!source_kinds(source, columns) %in% c("number", category_kinds)]
  excluded <- stack_tables(list(
    dropped_by_steps(source$state$steps),
    new_table(column = left_out, stage = "type", reason = "neither a number nor a category"),
    model$excluded
  ))
  binned <- binned_columns(source, model$columns)
  check_binned_once(source$state$steps, model$columns)
  source$state$dropped <- setdiff(names(source_kinds(source)), model$columns)
  card <- list(recipe = finish_recipe(source), options = options, excluded = excluded)
  with_overrides(with_model(with_bins(card, binned[model$columns]), source, model), source)
}

classic_model <- function(source, options) {
  binned <- binned_columns(source, live_columns(source))
  select_sharing_model(source, binned, with_optimism(options, source$state$steps))
}

warn_off_card <- function(column) {
  if (length(column) > 0) {
    warn_prepline("excluded", column = column, c(
      "The edited {cli::qty(column)}column{?s} {.var {column}} {?is/are} not on the card.",
      i = "{.fn summary} says why, and {.arg force} in {.fn fit_scorecard} keeps a column."
    ))
  }
}

# What the steps' searches mean for the model. Each column's bins flatter the rows by `optimism`
# degrees of freedom. Beside the columns with `p_values`, `n_screened` were tried and dropped.
with_optimism <- function(options, steps) {
  binnings <- Filter(function(step) step$type == "bin_woe", steps)
  states <- unlist(lapply(binnings, `[[`, "state"), recursive = FALSE)
  latest <- states[!duplicated(names(states), fromLast = TRUE)]
  options$optimism <- unlist(lapply(latest, `[[`, "optimism"))
  options$p_values <- unlist(lapply(latest, `[[`, "p_value"))
  screens <- Filter(function(step) step_traits(step, "needs_outcome")$needs_outcome, steps)
  options$n_screened <- length(setdiff(dropped_by_steps(screens)$column, names(options$p_values)))
  options
}

# Whatever the steps left as a plain number or category is binned with the defaults.
bin_the_rest <- function(source, codes) {
  columns <- live_columns(source)
  rest <- setdiff(columns, names(binned_columns(source, columns)))
  rest <- rest[source_kinds(source, rest) %in% c("number", category_kinds)]
  if (length(rest) == 0) {
    return(source)
  }
  step <- card_binning(codes)
  step$selection <- rest
  fit_step(source, step, "")
}

# For each of the `columns` that is a weight of evidence: its `op`, `table`, `iv` and state.
binned_columns <- function(source, columns) {
  outputs <- op_outputs(source$state$ops)
  last <- source$state$ops[outputs %in% columns & !duplicated(outputs, fromLast = TRUE)]
  steps <- source$state$steps
  is_woe <- vapply(steps, function(step) identical(step$options[["output"]], "woe"), TRUE)
  last <- last[is_woe[pluck_all(last, "step", 0L)]]
  binned <- lapply(last, function(op) {
    step <- steps[[op$step]]
    table <- take_rows(step$table, step$table$column == op$output)
    c(list(op = op, table = table, iv = sum(table$iv)), step$state[[op$output]])
  })
  names(binned) <- op_outputs(last)
  binned[intersect(columns, names(binned))]
}

dropped_by_steps <- function(steps) {
  stack_tables(lapply(c(list(NULL), steps), function(step) {
    gone <- step$table[["dropped"]] %||% logical()
    new_table(
      column = as.character(step$table$column[gone]), stage = as.character(step$type),
      reason = as.character(step$table[["reason"]][gone])
    )
  }))
}
