# Fitting steps in turn, and keeping track of the columns that they leave.

# The source after the steps, with each fitted step added to its `steps`.
fit_steps <- function(source, steps) {
  for (i in seq_along(steps)) {
    source <- fit_step(source, steps[[i]], rlang::names2(steps)[[i]])
  }
  source
}

fit_step <- function(source, step, name) {
  method <- step_method(step$type)
  is_skipped <- is.null(source$outcome) && isTRUE(step$options[["optional"]])
  if (has_trait(step, "needs_outcome") && !is_skipped) check_outcome(source$outcome, step$type)
  chosen <- select_columns(step, method, source)
  result <- if (length(chosen$columns) > 0 && !is_skipped) {
    method$fit(source, chosen$columns, step$options)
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

add_step <- function(source, fitted, result, derives) {
  number <- length(source$steps) + 1L
  source$steps[[number]] <- fitted
  source$folds[number] <- list(result$folds)
  source$dropped <- c(source$dropped, result$dropped)
  ops <- lapply(unname(result$ops), c, step = number)
  source <- source_with_ops(source, ops)
  on_outcome <- vapply(
    ops, function(op) identical(c(op$input, op$output), rep(source$outcome$column, 2)), TRUE
  )
  if (any(on_outcome)) source <- with_changed_outcome(source, ops[on_outcome])
  source <- with_derived(source, ops, derives)
  ops <- ops[!on_outcome & !pluck_all(ops, "output", "") %in% result$hidden]
  source <- with_outputs(source, ops, fitted$type)
  source$kinds <- source$kinds[!names(source$kinds) %in% result$replaced]
  source$indicators <- c(source$indicators, result$indicators)
  source
}

with_changed_outcome <- function(source, ops) {
  source$outcome_ops <- c(source$outcome_ops, ops)
  seen <- source_values(source, source$outcome$column, "number", NULL, most = 2)
  if (!seen$is_finite) {
    check_outcome(c(source$outcome["column"], problem = "infinite"), "fit_recipe")
  }
  source$outcome$center <- seen$median
  source_with_outcome(source)
}

# Whatever is made from a derived column is derived too.
with_derived <- function(source, ops, derives) {
  if (derives) source$derived <- union(source$derived, pluck_all(ops, "output", ""))
  for (op in if (!derives && length(source$derived) > 0) ops) {
    if (any(op$input %in% source$derived)) source$derived <- union(source$derived, op$output)
  }
  source
}

# A new column stands after the one that it came from.
with_outputs <- function(source, ops, type) {
  outputs <- pluck_all(ops, "output", "")
  origins <- vapply(ops, function(op) op$input[[1]], "")
  is_new <- outputs != origins
  check_new_names(outputs[is_new], origins[is_new], source, type)
  place <- c(seq_along(source$kinds), match(origins[is_new], names(source$kinds)))
  source$kinds[outputs] <- pluck_all(ops, "kind", "")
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
