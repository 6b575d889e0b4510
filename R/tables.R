# Small data frames, built without data.frame()'s cost and without its changes to names.

new_table <- function(...) {
  fields <- Filter(Negate(is.null), list(...))
  size <- if (all(lengths(fields) > 0)) max(lengths(fields)) else 0L
  list2DF(lapply(fields, function(field) rep_len(unname(field), size)), size)
}

# Tables with the same fields, one under another.
stack_tables <- function(tables) {
  tables <- lapply(unname(tables), unclass)
  fields <- rlang::set_names(names(tables[[1]]))
  list2DF(lapply(fields, function(field) unlist(lapply(tables, `[[`, field), use.names = FALSE)))
}

take_rows <- function(table, rows) list2DF(lapply(table, `[`, rows))

pluck_all <- function(items, field, type) vapply(items, `[[`, type, field, USE.NAMES = FALSE)

pluck_named <- function(items, field) vapply(items, `[[`, 0, field)

# The rows of `sums` added up by group, where groups are numbered from 1 and may be empty.
sum_by_group <- function(sums, groups, n_groups = max(groups, 0)) {
  totals <- matrix(0, n_groups, ncol(sums))
  if (length(groups) > 0) totals[unique(groups), ] <- rowsum(sums, groups, reorder = FALSE)
  totals
}
