# Small data frames, built without data.frame()'s cost and without its changes to names.

new_table <- function(...) {
  fields <- without_nulls(list(...))
  size <- 0L
  if (all(lengths(fields) > 0)) size <- max(lengths(fields))
  as_table(lapply(fields, rep_len, size))
}

without_nulls <- function(fields) {
  for (name in names(fields)[lengths(fields) == 0]) {
    if (is.null(fields[[name]])) fields[[name]] <- NULL
  }
  fields
}

as_table <- function(fields) {
  rows <- .set_row_names(length(fields[[1]]))
  attributes(fields) <- list(names = names(fields), class = "data.frame", row.names = rows)
  fields
}

# Lists with the same fields, one under another.
stack_tables <- function(tables) {
  tables <- lapply(unname(tables), unclass)
  fields <- rlang::set_names(names(tables[[1]]))
  as_table(lapply(fields, function(field) unlist(lapply(tables, `[[`, field), use.names = FALSE)))
}

take_rows <- function(table, rows) as_table(lapply(table, `[`, rows))

pluck_all <- function(items, field, type) vapply(items, `[[`, type, field, USE.NAMES = FALSE)

pluck_named <- function(items, field) vapply(items, `[[`, 0, field)

or_else <- function(x, otherwise) {
  if (is.null(attributes(x)) && !anyNA(x) && length(x) > 0) x else ifelse(is.na(x), otherwise, x)
}

column_sums <- function(x) .colSums(x, nrow(x), ncol(x))

# The rows of `sums` added up by group, where groups are numbered from 1 and may be empty.
sum_by_group <- function(sums, groups, n_groups = max(groups, 0)) {
  sum_by_group_cpp(sums, groups, n_groups)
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
