# Fitting steps in turn, and keeping track of the columns that they leave.

# The source after the steps, with each fitted step added to its `steps`.
fit_steps <- function(source, steps) {
  advance <- progress_bar("Fitting steps", length(steps))
  for (i in seq_along(steps)) {
    source <- fit_step(source, steps[[i]], rlang::names2(steps)[[i]])
    if (i < length(steps)) advance(i)
  }
  source
}

fit_step <- function(source, step, name) {
  step$options <- resolve_options(step$options, names(c(source$table$kinds, source$state$kinds)))
  traits <- step_traits(step)
  is_skipped <- is.null(source$design$outcome) && traits$optional
  if (traits$needs_outcome && !is_skipped) check_outcome(source$design$outcome, step$type)
  chosen <- select_columns(step, traits, source)
  if (traits$needs_rows && !in_memory(source)) {
    stop_prepline("dialect", c(
      "{.fn {step$type}} needs the rows themselves, so it can only be fitted on a data frame.",
      i = "Collect the table, or a sample of it."
    ))
  }
  result <- if (length(chosen$columns) > 0 && !is_skipped) run_step(step, chosen$columns, source)
  result <- result %||% list(
    table = list2DF(traits$fields),
    summary = if (is_skipped) "skipped, with no outcome" else "found no columns to take"
  )
  record_step(source, step, name, chosen, result, traits)
}

# The source after a step that took the `chosen` columns and gave this `result`.
record_step <- function(source, step, name, chosen, result, traits = step_traits(step)) {
  # An outside table that the program now holds is not stored a second time.
  if (!is.null(result$data$table)) step$options$table <- NULL
  fitted <- list(
    type = step$type, name = name, selection = chosen$selection, options = step$options,
    had_code = !is.null(step$code), columns = chosen$columns, repairs = traits$repairs,
    why = traits$why, summary = as.vector(result$summary), notes = attr(result$summary, "notes"),
    table = result$table, details = result$details, state = result$state, edits = step$edits,
    folds = result$folds, data = result$data
  )
  source <- add_step(source, fitted, result, traits$derives)
  if (isTRUE(step$options[["needs_predictor"]])) check_predictor_left(source)
  source
}

check_predictor_left <- function(source) {
  if (length(source$design$predictors) == 0 || length(live_columns(source)) > 0) {
    return(invisible())
  }
  gone <- unlist(lapply(source$state$steps, function(step) {
    sprintf("%s (%s)", step$table$column, step$table[["reason"]])[step$table[["dropped"]]]
  }))
  stop_prepline("empty", column = source$design$predictors, c(
    "The plan leaves no predictor.",
    i = if (length(gone) > 0) "It dropped {list_some(gone)}.",
    i = "Add columns that vary, or take the step that drops one out of the plan."
  ))
}

run_step <- function(step, columns, source) {
  type <- step_type(step$type)
  result <- type$fit(source, columns, c(step$options, step[names(step) == "code"]))
  if (!type$is_built_in && !is.null(result)) result <- checked_result(result, step, columns, source)
  protected <- source$design$protected
  if (any(result$dropped %in% protected)) spare_columns(result, protected) else result
}

add_step <- function(source, fitted, result, derives) {
  state <- source$state
  number <- length(state$steps) + 1L
  ops <- lapply(unname(result$ops), c, step = number)
  made <- op_outputs(ops)
  overwrites <- isTRUE(result$overwrites)
  outcome <- source$design$outcome$column
  on_outcome <- made %in% outcome & made == first_inputs(ops)
  state$steps[[number]] <- fitted
  state$ops <- c(state$ops, ops)
  state$dropped <- other_names(c(state$dropped, result$dropped), if (overwrites) made)
  state$derived <- derived_columns(c(state$derived, result$derived), ops, derives)
  state$keys <- unique(c(other_names(state$keys, if (!fitted$repairs) made), result$retired))
  state$indicators <- c(state$indicators, result$indicators)
  # Summaries say nothing of the rows that have no weight.
  if (length(result[["idle"]]) > 0 && identical(source$design$weights$has_zeros, FALSE)) {
    state$idle <- c(state$idle, paste(number, result$idle))
  }
  shown <- ops[!on_outcome & !made %in% result$hidden]
  state <- with_outputs(state, shown, fitted$type, overwrites, outcome)
  state$kinds <- state$kinds[!names(state$kinds) %in% result$replaced]
  source$state <- state
  if (any(on_outcome)) with_changed_outcome(source) else source
}

first_inputs <- function(ops) pluck_strings_cpp(ops, "input")

with_changed_outcome <- function(source) {
  column <- source$design$outcome$column
  source$state$outcome_ops <- prune_ops(source$state$ops, column)$ops
  seen <- source_values(source, column, "number", NULL, most = 2)
  if (!seen$is_finite) check_outcome(list(column = column, problem = "infinite"), "fit_recipe")
  source$design$outcome$center <- seen$median
  source_with_outcome(source)
}

# Whatever is made from a derived column is derived too.
derived_columns <- function(derived, ops, derives) {
  for (op in if (!derives && length(derived) > 0) ops) {
    if (any(op$input %in% derived)) derived <- union(derived, op$output)
  }
  if (derives) union(derived, op_outputs(ops)) else derived
}

# A new column stands after the one that it came from.
with_outputs <- function(state, ops, type, overwrites, outcome) {
  ops <- ops[!(overwrites & duplicated(op_outputs(ops)))]
  outputs <- op_outputs(ops)
  origins <- first_inputs(ops)
  is_new <- outputs != origins & !(overwrites & outputs %in% names(state$kinds))
  check_new_names(outputs[is_new], origins[is_new], c(names(state$kinds), outcome), type)
  place <- c(seq_along(state$kinds), match(origins[is_new], names(state$kinds)))
  state$kinds[outputs] <- pluck_strings_cpp(ops, "kind")
  if (any(is_new)) state$kinds <- state$kinds[order(place, method = "radix")]
  state$levels[outputs] <- lapply(ops, `[[`, "levels")
  state
}

check_new_names <- function(names, origins, taken, type) {
  clash <- which(names %in% taken | duplicated(names))
  if (length(clash) > 0) {
    column <- names[[clash[[1]]]]
    stop_prepline("names", column = column, c(
      "{.fn {type}} would make a column {.var {column}}, but that name is taken.",
      i = "Rename that column, or {.var {origins[[clash[[1]]]]}}."
    ))
  }
}
