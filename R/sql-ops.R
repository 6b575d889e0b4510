# The SQL form of each primitive operation. `x` holds its inputs' aliases. A category is text.

most_sql_levels <- 100000

op_sql <- function(op, x, dialect, fold = NULL) {
  number <- function(value) sql_number(value, dialect)
  switch(op$type,
    lookup = lookup_sql(op, x, dialect, fold),
    cut = cut_sql(op, x, dialect),
    fill = {
      value <- if (op$kind == "number") number(op$value) else sql_text(op$value, dialect)
      sprintf("COALESCE(%s, %s)", x, value)
    },
    affine = sprintf("(%s - %s) / %s", x, number(op$center), number(op$scale)),
    indicator = case_when(paste(x, "=", sql_text(op$level, dialect)), number(1), number(0)),
    linear = balanced_sql(c(number(op$intercept), sprintf("%s * %s", number(op$weights), x)), "+"),
    expression = tree_sql(op$tree, rlang::set_names(x, op$input), dialect),
    text = text_sql(op, x, dialect),
    join = paste(
      sprintf("COALESCE(%s, '\x1e')", x),
      collapse = sprintf(" || '%s' || ", if (is.null(op[["sep"]])) "\x1f" else "")
    ),
    clock = sprintf(dialect$seconds, x),
    window = window_sql(op, x, dialect),
    replace = {
      with <- if (length(x) == 3) x[[3]] else sql_text(op[["value"]] %||% NA_character_, dialect)
      case_when(paste(x[[2]], "= 1"), with, x[[1]])
    },
    interpolate = {
      slopes <- diff(op$y) / diff(op$x)
      lines <- sprintf("%s - (%s - %s) * %s", number(op$y[-1]), number(op$x[-1]), x, number(slopes))
      pieces <- c(number(op$y[[1]]), lines, number(op$y[[length(op$y)]]))
      case_when(paste(x, "IS NULL"), number(NA), search_sql(x, number(op$x), pieces))
    },
    # PostgreSQL raises an error where exp() would overflow or underflow.
    logistic = case_when(
      paste(x, c("< -700", "> 700")), number(0:1), sprintf("1 / (1 + EXP(-%s))", x)
    )
  )
}

# Why a dialect cannot express an operation, or NULL if it can.
sql_obstacle <- function(op, dialect) {
  if (isTRUE(op$strict) && is.null(dialect$fail)) {
    "it has no way to raise an error for an unseen value; choose another rule for `unseen`"
  } else if (!is.null(op[["slot"]])) {
    slot_obstacle(op, dialect)
  } else if (startsWith(op$type, "neighbour")) {
    "a search for neighbours cannot be written row by row; choose another step or `method`"
  } else if (op$type == "text") {
    text_obstacle(op, dialect)
  } else if (length(op$keys) > most_sql_levels) {
    paste("it has over", format_count(most_sql_levels), "levels; use `merge_rare()` first")
  }
}

check_expressible <- function(ops, steps, dialect) {
  for (op in ops) {
    obstacle <- sql_obstacle(op, dialect)
    if (!is.null(obstacle)) {
      step <- if (is.null(op$step)) {
        paste("Step", length(steps) + 1)
      } else {
        sprintf("Step %d, `%s()`,", op$step, steps[[op$step]]$type)
      }
      stop_prepline("dialect", column = op$input[[1]], c(
        "{step} cannot run in {dialect$id} for column {.var {op$input[[1]]}}.",
        i = "There {obstacle}."
      ))
    }
  }
}

case_when <- function(conditions, results, otherwise) {
  if (length(conditions) == 0) {
    return(otherwise)
  }
  paste(
    "CASE", paste("WHEN", conditions, "THEN", results, collapse = " "), "ELSE", otherwise, "END"
  )
}

# The result for the first of the ascending `bounds` that x does not exceed, or else the last one.
# Many bounds become a tree, so that a row costs a binary search.
search_sql <- function(x, bounds, results, comparison = "<=") {
  size <- length(bounds)
  if (size <= 12) {
    conditions <- sprintf("%s %s %s", x, comparison, bounds)
    return(case_when(conditions, results[seq_len(size)], results[[size + 1]]))
  }
  half <- seq_len(size %/% 2)
  case_when(
    paste(x, comparison, bounds[[length(half)]]),
    search_sql(x, bounds[half[-length(half)]], results[half], comparison),
    search_sql(x, bounds[-half], results[-half], comparison)
  )
}

# The result of the one among the ascending `keys` that x equals.
match_sql <- function(x, keys, results, otherwise) {
  differs <- which(results != otherwise)
  if (length(differs) == 0) {
    return(otherwise)
  }
  parts <- split(differs, (seq_along(differs) - 1) %/% 12)
  leaves <- vapply(
    parts, function(at) case_when(paste(x, "=", keys[at]), results[at], otherwise), ""
  )
  search_sql(x, keys[vapply(parts, max, 0L)[-length(parts)]], leaves)
}

# The position of x among `values`, as a whole number.
position_sql <- function(x, values, dialect, otherwise) {
  keys <- if (is.character(values)) sql_text(values, dialect) else sql_number(values, dialect)
  case_when(paste(x, "=", keys), seq_along(values), otherwise)
}

# An operation's values, with an error in place of the `unmet` ones if it is strict.
entries_sql <- function(op, values, unmet, dialect) {
  entries <- if (is.null(op$levels)) {
    sql_number(values, dialect)
  } else {
    sql_text(op$levels[values], dialect)
  }
  if (isTRUE(op$strict)) {
    message <- paste("Column", op$input, "has a value that training did not have")
    entries[unmet] <- sprintf(dialect$fail, sql_text(message, dialect))
  }
  entries
}

lookup_sql <- function(op, x, dialect, fold) {
  size <- length(op$keys)
  keys <- sql_text(op$keys, dialect)
  with_values <- function(values) {
    entries <- entries_sql(op, values, size + c(if (op$missing_is_new) 1, 2), dialect)
    present <- match_sql(x, keys, entries[seq_len(size)], entries[[size + 2]])
    case_when(paste(x, "IS NULL"), entries[[size + 1]], present)
  }
  if (is.null(fold)) {
    return(with_values(op$values))
  }
  by_fold <- apply(matrix(op$fold_values, size + 2), 2, with_values)
  search_sql(fold, seq_len(length(by_fold) - 1), by_fold)
}

cut_sql <- function(op, x, dialect) {
  size <- length(op$values)
  entries <- entries_sql(op, op$values, if (op$missing_is_new) size, dialect)
  ranges <- seq_len(length(op$cuts) + 1)
  case_when(
    c(paste(x, "IS NULL"), sprintf("%s = %s", x, sql_number(op$special, dialect))),
    entries[c(size, seq_along(op$special) + length(ranges))],
    search_sql(x, sql_number(op$cuts, dialect), entries[ranges])
  )
}
