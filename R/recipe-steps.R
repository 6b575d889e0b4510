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
  method <- step_method(step$type)
  is_skipped <- is.null(source$outcome) && isTRUE(step$options[["optional"]])
  if (has_trait(step, "needs_outcome") && !is_skipped) check_outcome(source$outcome, step$type)
  chosen <- select_columns(step, method, source)
  if (has_trait(step, "needs_rows") && is.null(source$columns)) {
    stop_prepline("dialect", c(
      "{.fn {step$type}} needs the rows themselves, so it can only be fitted on a data frame.",
      i = "Collect the table, or a sample of it."
    ))
  }
  result <- if (length(chosen$columns) > 0 && !is_skipped) {
    method$fit(source, chosen$columns, c(step$options, step[names(step) == "model"]))
  }
  result <- result %||% list(
    table = list2DF(method$fields()),
    summary = if (is_skipped) "skipped, with no outcome" else "found no columns to take"
  )
  if (any(result$dropped %in% source$protected)) {
    result <- spare_columns(result, source$protected)
  }
  fitted <- list(
    type = step$type, name = name, selection = chosen$selection, options = step$options,
    columns = chosen$columns, summary = as.vector(result$summary),
    notes = attr(result$summary, "notes"), table = result$table, details = result$details,
    state = result$state, folds = result$folds, edits = step$edits
  )
  add_step(source, fitted, result, has_trait(step, "derives"))
}

# Steps that only repair a column's values, and leave its units and its role alone.
repairing_steps <- c(
  "impute_missing", "clip_outliers", "clean_values", "clean_types", "clean_strings"
)

add_step <- function(source, fitted, result, derives) {
  number <- length(source$steps) + 1L
  source$steps[[number]] <- fitted
  source$folds[number] <- list(result$folds)
  source$dropped <- c(source$dropped, result$dropped)
  ops <- lapply(unname(result$ops), c, step = number)
  source <- source_with_ops(source, ops)
  made <- pluck_strings_cpp(ops, "output")
  on_outcome <- made %in% source$outcome$column & made == first_inputs(ops)
  if (any(on_outcome)) source <- with_changed_outcome(source)
  source$derived <- c(source$derived, result$derived)
  source <- with_derived(source, ops, derives)
  if (!fitted$type %in% repairing_steps) source$carried <- setdiff(source$carried, made)
  ops <- ops[!on_outcome & !made %in% result$hidden]
  source <- with_outputs(source, ops, fitted$type, isTRUE(result$overwrites))
  source$carried <- union(source$carried, result$retired)
  if (isTRUE(result$overwrites)) source$dropped <- setdiff(source$dropped, made)
  source$kinds <- source$kinds[!names(source$kinds) %in% result$replaced]
  source$indicators <- c(source$indicators, result$indicators)
  source
}

first_inputs <- function(ops) pluck_strings_cpp(ops, "input")

with_changed_outcome <- function(source) {
  source$outcome_ops <- prune_ops(source$ops, source$outcome$column)$ops
  seen <- source_values(source, source$outcome$column, "number", NULL, most = 2)
  if (!seen$is_finite) {
    check_outcome(c(source$outcome["column"], problem = "infinite"), "fit_recipe")
  }
  source$outcome$center <- seen$median
  source_with_outcome(source)
}

# Whatever is made from a derived column is derived too.
with_derived <- function(source, ops, derives) {
  if (derives) source$derived <- union(source$derived, pluck_strings_cpp(ops, "output"))
  for (op in if (!derives && length(source$derived) > 0) ops) {
    if (any(op$input %in% source$derived)) source$derived <- union(source$derived, op$output)
  }
  source
}

# A new column stands after the one that it came from.
with_outputs <- function(source, ops, type, overwrites) {
  ops <- ops[!(overwrites & duplicated(pluck_strings_cpp(ops, "output")))]
  outputs <- pluck_strings_cpp(ops, "output")
  origins <- first_inputs(ops)
  is_new <- outputs != origins & !(overwrites & outputs %in% names(source$kinds))
  check_new_names(outputs[is_new], origins[is_new], source, type)
  place <- c(seq_along(source$kinds), match(origins[is_new], names(source$kinds)))
  source$kinds[outputs] <- pluck_strings_cpp(ops, "kind")
  source$kinds <- source$kinds[order(place)]
  source$levels[outputs] <- lapply(ops, `[[`, "levels")
  source
}

check_new_names <- function(names, origins, source, type) {
  taken <- c(names(source$kinds), source$outcome$column)
  clash <- which(names %in% taken | duplicated(names))
  if (length(clash) > 0) {
    column <- names[[clash[[1]]]]
    stop_prepline("names", column = column, c(
      "{.fn {type}} would make a column {.var {column}}, but that name is taken.",
      i = "Rename that column, or {.var {origins[[clash[[1]]]]}}."
    ))
  }
}
