# Every column has a kind: one of these, "number", "time", or "other" for lists and matrices.
category_kinds <- c("text", "factor", "ordered", "logical")
all_kinds <- c("number", "time", "other", category_kinds)

column_kinds <- function(columns) rlang::set_names(column_kinds_cpp(columns), names(columns))

is_category <- function(kinds) kinds %in% category_kinds

describe_kind <- function(kind) {
  switch(kind,
    number = "numeric",
    text = "text",
    factor = ,
    ordered = "a factor",
    logical = "logical",
    time = "a date or time",
    "a list, a matrix or of another special type"
  )
}

# The columns as a list. Plain ones share their memory, and special ones are made plain.
as_columns <- function(data, which = seq_along(data)) made_plain(.subset(data, which))

# The columns as the user gave them, for a result that hands them back.
given_columns <- function(data, which = seq_along(data)) .subset(data, which)

column_of <- function(data, name) plain_column(.subset2(data, name))

# A list of columns as a table of the same sort as `template`.
rebuild_table <- function(columns, template) {
  n_rows <- .row_names_info(template, 2L)
  if (inherits(template, "data.table")) {
    return(data.table::setDT(columns))
  }
  if (inherits(template, "tbl_df")) {
    class <- c("tbl_df", "tbl", "data.frame")
    return(structure(columns, class = class, row.names = .set_row_names(n_rows)))
  }
  attributes(columns) <- list(
    names = names(columns), class = "data.frame", row.names = .row_names_info(template, 0L)
  )
  columns
}

check_kinds <- function(kinds, accepts, type) {
  wrong <- kinds[!kinds %in% accepts]
  if (length(wrong) == 0) {
    return(invisible())
  }
  column <- names(wrong)
  taker <- if (endsWith(type, "=")) type else paste0(type, "()")
  fix <- if (!"number" %in% accepts) {
    "convert it with {.code clean_types(to = \"factor\")}"
  } else if (is_category(wrong[[1]])) {
    "encode it first, for example with {.fn encode_dummy}"
  } else {
    "convert it with {.fn as.numeric}"
  }
  stop_prepline("type", column = column, c(
    "{.code {taker}} cannot take column {.var {column[[1]]}},
     which is {describe_kind(wrong[[1]])}.",
    i = paste0("Leave it out of the step, or ", fix, "."),
    i = if (length(column) > 1) "Nor can it take {.var {column[-1]}}."
  ))
}

known_levels <- function(x) unique(enc2utf8(levels(x)[!is.na(levels(x))]))

# A value for each row, given as a vector, a column's name, or an expression in the columns.
row_values <- function(quosure, data) {
  name <- if (rlang::quo_is_symbol(quosure)) rlang::as_name(quosure)
  if (!is.null(name) && !exists(name, rlang::quo_get_env(quosure))) {
    check_has_columns(names(data), name, "data")
  }
  values <- rlang::eval_tidy(quosure, if (!rlang::quo_is_null(quosure)) as_columns(data))
  if (!rlang::is_string(values) || (nrow(data) == 1 && !values %in% names(data))) {
    return(list(values = plain_column(values)))
  }
  check_has_columns(names(data), values, "data")
  list(values = column_of(data, values), column = values)
}
