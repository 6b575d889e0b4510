# Some operations need whole columns, or R. Each has a `slot`: the name under which R adds its
# result to the table before C++ runs the rest. A step's operations of one type are computed
# together, so it must list whatever they read before the first of them.

new_slot_op <- function(source, type, input, output, ..., kind = "number") {
  slot <- paste0("\x1f", length(source$steps) + 1, " ", output)
  new_op(type, input, output, kind, slot = slot, ...)
}

has_slot <- function(ops) !is.na(pluck_strings_cpp(ops, "slot"))

# Each takes some operations, the columns that they read, their fitted step and the context.
slot_kernels <- list(
  clock = function(ops, columns, step, context) {
    lapply(ops, function(op) clock_seconds(columns[[op$input]], op[["zone"]]))
  },
  window = function(...) compute_windows(...),
  aggregate = function(...) compute_aggregates(...)
)

# The table with the slots that `wanted` needs, or all. A fit keeps them in the context's `cache`.
with_slots <- function(table, steps = NULL, context = list(), wanted = NULL) {
  pending <- which(has_slot(table$ops))
  if (length(pending) == 0) {
    return(table)
  }
  slots <- pluck_all(table$ops[pending], "slot", "")
  cache <- context$cache <- context$cache %||% new.env(parent = emptyenv())
  known <- intersect(slots, names(cache))
  table$columns[known] <- mget(known, cache)
  needed <- if (is.null(wanted)) {
    slots
  } else {
    unlist(lapply(prune_ops(table$ops, wanted)$ops, `[[`, "slot"))
  }
  pending <- pending[slots %in% setdiff(needed, names(table$columns))]
  batches <- vapply(table$ops[pending], function(op) paste(op$type, op$step), "")
  for (batch in split(pending, factor(batches, unique(batches)))) {
    ops <- table$ops[batch]
    before <- replace(table, "ops", list(table$ops[seq_len(batch[[1]] - 1)]))
    columns <- columns_of(before, unique(unlist(lapply(ops, `[[`, "input"))))
    step <- if (!is.null(ops[[1]]$step)) steps[[ops[[1]]$step]]
    results <- slot_kernels[[ops[[1]]$type]](ops, columns, step, context)
    names(results) <- pluck_all(ops, "slot", "")
    list2env(results, cache)
    table$columns[names(results)] <- results
  }
  table
}

# Like run_ops(), but a column that is already in its slot is not copied.
run_columns <- function(table, wanted) {
  if (!any(has_slot(table$ops))) {
    return(run_ops(table, wanted))
  }
  last <- rev(table$ops)[match(wanted, rev(pluck_all(table$ops, "output", "")))]
  is_ready <- has_slot(last)
  result <- run_ops(table, wanted[!is_ready])
  ready <- unname(table$columns[pluck_all(last[is_ready], "slot", "")])
  result$columns <- c(ready, result$columns)[order(order(!is_ready))]
  result
}

# Columns by name, whether operations give them or the table has them.
columns_of <- function(table, wanted) {
  made <- intersect(wanted, pluck_all(table$ops, "output", ""))
  columns <- table$columns
  columns[made] <- run_columns(table, made)$columns
  columns[wanted]
}

# The slots for predict(). Rows of `history` follow those of `newdata` until they have served.
with_given_slots <- function(table, recipe, newdata, history, tables) {
  n_rows <- table$n_rows
  outcome <- recipe[["outcome_input"]]
  context <- list(
    n_own_rows = n_rows, tables = tables_by_step(recipe, tables, is.data.frame(tables)),
    lacks_outcome = !all(names(outcome) %in% names(newdata)), is_new = TRUE
  )
  if (!is.null(outcome)) {
    blank <- list2DF(rlang::set_names(list(rep(NA, n_rows)), names(outcome)))
    table$columns <- c(
      table$columns, conform_columns(if (context$lacks_outcome) blank else newdata, outcome)
    )
  }
  if (is.null(history)) {
    return(with_slots(table, recipe$steps, context))
  }
  check_data_frame(history)
  windows <- Filter(function(op) op$type == "window", recipe$ops)
  if (length(windows) == 0) {
    stop_argument("history", "NULL for a fit that never looks back", history)
  }
  path <- prune_ops(
    recipe$ops[seq_len(Position(function(op) op$type == "window", recipe$ops, right = TRUE))],
    pluck_all(windows, "output", "")
  )
  earlier <- conform_columns(
    history, c(recipe$inputs, outcome)[path$inputs], "history", parsed_inputs(recipe)
  )
  columns <- Map(
    join_vectors, table$columns[path$inputs], earlier, parsed_inputs(recipe)[path$inputs]
  )
  joined <- bound_table(columns, n_rows + nrow(history), path$ops)
  slots <- with_slots(joined, recipe$steps, context)$columns[pluck_all(windows, "slot", "")]
  table$columns[names(slots)] <- lapply(slots, `[`, seq_len(n_rows))
  with_slots(table, recipe$steps, context)
}

# A column that the recipe parses may come as text in one table and not in the other.
join_vectors <- function(x, y, parser) {
  parsed <- function(x) if (is.numeric(x)) x else apply_text_op(parser, as.character(x))
  if (!is.null(parser) && is.numeric(x) != is.numeric(y)) {
    return(c(parsed(x), parsed(y)))
  }
  if (is_category(column_kinds(list(x)))) c(as.character(x), as.character(y)) else c(x, y)
}

# A list with each step's outside table, or NULL.
tables_by_step <- function(recipe, tables, is_single) {
  by_step <- vector("list", length(recipe$steps))
  if (is.null(tables)) {
    return(by_step)
  }
  takers <- which(vapply(recipe$steps, function(step) !is.null(step$options[["table"]]$time), TRUE))
  at <- if (is_single) {
    takers
  } else {
    if (rlang::is_dictionaryish(tables)) vapply(names(tables), find_step, 0L, recipe = recipe)
  }
  if (length(at) != (if (is_single) 1 else length(tables)) || !all(at %in% takers)) {
    stop_prepline("argument", c(
      "{.arg tables} does not match the steps that read a dated table.",
      i = "With several such steps, name them in {.fn fit_recipe}, and give a list by those names.",
      i = "Those steps are: {step_names(recipe)[takers]}."[length(takers) > 0]
    ))
  }
  replace(by_step, at, if (is_single) list(tables) else as.list(tables))
}
