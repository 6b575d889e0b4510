# What the filters share.

most_paired_columns <- 5000

filter_fields <- function(...) {
  list(column = character(), dropped = logical(), reason = character(), ...)
}

# A filter's result from each column's `reason` to go, which is NA if it stays.
filter_result <- function(columns, reason, ...) {
  dropped <- !is.na(reason)
  summary <- if (any(dropped)) {
    listed <- list_columns(columns[dropped], shorten(reason[dropped], 40), most = 2)
    sprintf("dropped %d of %d: %s", sum(dropped), length(columns), listed)
  } else {
    paste("kept all of", count_of(length(columns), "column"))
  }
  list(
    dropped = columns[dropped],
    table = new_table(column = columns, dropped = dropped, reason = as.character(reason), ...),
    summary = summary
  )
}

# The result with the `protected` columns kept after all.
spare_columns <- function(result, protected) {
  table <- result$table
  reason <- replace(table$reason, table$column %in% protected, NA)
  rlang::inject(filter_result(table$column, reason, !!!table[-(1:3)]))
}

plot_filter <- function(table, value, title, error = NA) {
  plot_columns(table, value, title, table$dropped, c("Kept", "Dropped"), error)
}

check_pair_limit <- function(columns, type) {
  if (length(columns) > most_paired_columns) {
    stop_prepline("limit", c(
      "{.fn {type}} compares every two columns, and takes at most
       {format_count(most_paired_columns)}, not {format_count(length(columns))}.",
      i = "Screen the columns first, or give several such steps a part of them each."
    ))
  }
}
