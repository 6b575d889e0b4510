# A program's outputs for a data frame or a lazy table, as a table of the same sort. The columns to
# `keep` come before the outputs, or with `keep_last` after them.
predict_program <- function(program, newdata, keep = NULL, training = NULL, history = NULL,
                            tables = NULL, keep_last = FALSE) {
  if (!is.null(training)) check_training(training)
  if (is_lazy(newdata)) {
    return(predict_lazily(program, newdata, keep, training, history, tables, keep_last))
  }
  check_table(newdata)
  table <- bind_program(program, newdata, training, history, tables)
  outputs <- program$outputs
  is_computed <- program$is_computed
  check_dense_size(table$n_rows, sum(is_computed))
  result <- run_columns(table, outputs[is_computed])
  report_surprises(table, result)
  if (length(is_computed) != length(outputs)) {
    stop_damaged("its outputs do not match its operations")
  }
  columns <- result$columns
  if (!all(is_computed) || length(keep) > 0) {
    is_computed <- c(is_computed, logical(length(keep)))
    columns <- vector("list", length(is_computed))
    columns[is_computed] <- result$columns
    columns[!is_computed] <- passed_columns(
      table$columns[outputs[!program$is_computed]], newdata, keep
    )
  }
  # A data.table is changed in place, so the result must not share columns with the input. Text
  # that no operation changed would.
  if (inherits(newdata, "data.table")) {
    may_be_shared <- !is_computed | vapply(columns, is.character, TRUE)
    columns[may_be_shared] <- lapply(columns[may_be_shared], data.table::copy)
  }
  names(columns) <- c(names(outputs), keep)
  rebuild_table(columns, newdata)
}

# The `inputs` that a program gives back unchanged, and then the columns to `keep`.
passed_columns <- function(inputs, newdata, keep) {
  if (length(inputs) > 0 && !anyNA(names(inputs))) inputs <- as_given(inputs, newdata)
  passed <- c(inputs, given_columns(newdata, as.character(keep)))
  if (anyNA(names(passed))) stop_damaged("its outputs do not match its operations")
  passed
}

# For a fit that gives a number for each row, or with `classes` a matrix, unless the table is lazy.
predict_scores <- function(program, newdata, keep = NULL, ..., classes = NULL) {
  result <- predict_program(program, newdata, lazy_keep(keep, newdata), ...)
  if (is_lazy(result)) result else as_scores(as_columns(result), classes)
}

as_scores <- function(columns, classes) {
  if (length(columns) == 1) columns[[1]] else do.call(cbind, rlang::set_names(columns, classes))
}

# Scores come without the table, so only a lazy one, which has no order, needs columns kept.
lazy_keep <- function(keep, newdata) {
  if (is.null(keep)) {
    return(NULL)
  }
  if (!is_names(keep)) stop_argument("keep", "names of columns", keep)
  if (!is_lazy(newdata)) {
    stop_argument("keep", "NULL for a data frame, whose rows keep their order", keep)
  }
  unique(keep)
}

# `newdata`, checked and bound to the program's operations.
bind_program <- function(program, newdata, training, history = NULL, tables = NULL,
                         arg = "newdata", cache = NULL) {
  columns <- program_columns(program, newdata, program$inputs, arg)
  n_rows <- .row_names_info(newdata, 2L)
  folds <- if (!is.null(program$fingerprint)) {
    training_folds(program, newdata, columns, n_rows, training)
  }
  table <- bound_table(columns, n_rows, program$ops, folds)
  outcome <- program$outcome_input
  if (!is.null(c(outcome, history, tables)) || any(needs_whole_columns(program$ops))) {
    context <- list(
      n_own_rows = n_rows, tables = outside_tables(program, tables),
      lacks_outcome = !all(names(outcome) %in% names(newdata)), is_new = TRUE
    )
    if (!is.null(outcome)) {
      blank <- list2DF(rlang::rep_named(names(outcome), list(rep(NA, n_rows))))
      given <- conform_columns(if (context$lacks_outcome) blank else newdata, outcome)
      table$columns <- c(columns, given)
    }
    context$cache <- if (is.null(history)) cache else windows_with(history, program, table, context)
    table <- with_whole_columns(table, program$steps, context)
  }
  if (is.null(folds)) table else with_row_codes(table, newdata)
}

# A cache with the results of the program's windows, computed on the table's rows followed by those
# of `history`.
windows_with <- function(history, program, table, context) {
  at <- which(is_window(program$ops))
  if (length(at) == 0) stop_argument("history", "NULL for a fit that never looks back", history)
  path <- window_path(program)
  parsers <- parsed_inputs(program)
  kinds <- c(program$inputs, program$outcome_input)[path$inputs]
  history <- program_table(program, history, kinds)
  check_table(history)
  earlier <- program_columns(program, history, kinds, "history")
  columns <- Map(join_vectors, table$columns[path$inputs], earlier, parsers[path$inputs])
  joined <- bound_table(columns, table$n_rows + nrow(history), path$ops)
  keys <- result_keys(program$ops[at], program$steps)
  results <- with_whole_columns(joined, program$steps, context)$columns[keys]
  list2env(take_rows(results, seq_len(table$n_rows)), parent = emptyenv())
}

# A column of `newdata`, then the same of `history`, which may have another type: text that the
# recipe parses, other numbers, or another class of date.
join_vectors <- function(x, y, parser) {
  parsed <- function(x) if (is.numeric(x)) as.double(x) else apply_text_op(parser, as.character(x))
  if (!is.null(parser) && is.numeric(x) != is.numeric(y)) {
    c(parsed(x), parsed(y))
  } else if (is_category(column_kinds(list(x)))) {
    c(as.character(x), as.character(y))
  } else {
    joined_values(x, y)
  }
}

# Stops for a value that a strict operation had not seen, and otherwise counts such values.
report_surprises <- function(table, counts) {
  if (!is.null(table[["unparsed"]])) counts$unseen <- pmax(counts$unseen, table$unparsed)
  if (sum(counts$unseen, counts$missing) == 0) {
    return(invisible())
  }
  ops <- table$ops
  check_joined_keys(table, which(counts$unseen > 0))
  for (i in which(counts$unseen + counts$missing > 0)) {
    if (isTRUE(ops[[i]]$strict)) {
      column <- ops[[i]]$input
      what <- if (counts$unseen[[i]] > 0) "levels" else "missing values"
      stop_prepline("unseen", column = column, c(
        "Column {.var {column}} has {what} that training did not have.",
        i = "Correct those rows, or fit with another rule for {.arg unseen}."
      ))
    }
  }
  # A key that an outside table lacks is no surprise.
  surprised <- Filter(function(i) is.null(ops[[i]][["joins"]]), which(counts$unseen > 0))
  if (length(surprised) == 0) {
    return(invisible())
  }
  column <- key_labels(pluck_all(ops[surprised], "input", ""))
  is_unread <- pluck_all(ops[surprised], "type", "") == "text"
  is_listed <- !duplicated(column)
  rows <- counts$unseen[surprised][is_listed]
  notes <- paste0(count_of(rows, "row"), ifelse(is_unread[is_listed], " that did not parse", ""))
  column <- column[is_listed]
  inform_prepline(
    "unseen",
    "Levels not seen in training: {list_columns(column, notes, most = 10)}.",
    column = column, rows = rows
  )
}

# A hidden key, or a segment's copy of a column, stands for the columns that it was made from.
key_labels <- function(columns) sub("^([.]segment [0-9]+ )?([.]group )?", "", columns)
