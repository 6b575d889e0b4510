# The package's own small tables, and lists of columns. vctrs slices and combines them.

# Like data.frame(), but quick, and with no change to names. NULL fields are left out.
new_table <- function(...) {
  fields <- without_nulls(list(...))
  size <- if (all(lengths(fields) > 0)) max(lengths(fields)) else 0L
  new_data_frame(lapply(fields, rep_len, size))
}

without_nulls <- function(fields) {
  is_empty <- lengths(fields, FALSE) == 0
  for (name in if (any(is_empty)) names(fields)[is_empty]) {
    if (is.null(fields[[name]])) fields[[name]] <- NULL
  }
  fields
}

# intersect() and setdiff() for names, without the costly care that those take over classes.
shared_names <- function(x, y) unique.default(x[match(x, y, 0L) > 0L])
other_names <- function(x, y) unique.default(x[match(x, y, 0L) == 0L])

# These two take plain lists of columns as well as data frames, and give a plain data frame.
take_rows <- function(table, rows) vctrs::vec_slice(new_data_frame(table), rows)

stack_tables <- function(tables) {
  tables <- lapply(unname(tables[lengths(tables) > 0]), function(table) {
    # ifelse() on no rows gives a logical, whatever it would give on some.
    if (length(table[[1]]) == 0) {
      table <- lapply(table, function(x) if (is.logical(x)) vctrs::unspecified() else x)
    }
    new_data_frame(table)
  })
  vctrs::vec_rbind(!!!tables)
}

# Tables as one, with their names, if they have any, in a first column.
stack_models <- function(tables) {
  table <- stack_tables(tables)
  if (is.null(names(tables))) {
    return(table)
  }
  new_data_frame(c(list(model = rep(names(tables), vapply(tables, nrow, 0L))), table))
}

pluck_all <- function(items, field, type) vapply(items, `[[`, type, field, USE.NAMES = FALSE)

pluck_named <- function(items, field) vapply(items, `[[`, 0, field)

or_else <- function(x, otherwise) {
  is_plain <- is.null(attributes(x)) && length(x) > 0
  if (is_plain && !anyNA(x)) {
    x
  } else if (is_plain && length(otherwise) == 1 && typeof(otherwise) == typeof(x)) {
    replace(x, is.na(x), otherwise)
  } else {
    ifelse(is.na(x), otherwise, x)
  }
}

# A result that is a data frame keeps what its plot needs when rows are taken from it, and is a
# plain one when columns are.
as_result <- function(table, class, ...) {
  structure(table, class = c(class, "prepline_table", "data.frame"), ...)
}

#' @export
`[.prepline_table` <- function(x, ...) {
  part <- NextMethod()
  if (!is.data.frame(part)) {
    return(part)
  }
  own <- attributes(if (identical(names(part), names(x))) x else list2DF(as_columns(part)))
  attributes(part) <- replace(own, "row.names", list(attr(part, "row.names")))
  part
}
