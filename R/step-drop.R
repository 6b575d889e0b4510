# What the filters share.

most_crossed_columns <- 5000

filter_fields <- function(...) {
  list(column = character(), dropped = logical(), reason = character(), ...)
}

plot_filter <- function(table, value, title, error = NA) {
  plot_columns(table, value, title, table$dropped, c("Kept", "Dropped"), error)
}

check_pair_limit <- function(columns, type) {
  if (length(columns) > most_crossed_columns) {
    stop_prepline("limit", c(
      "{.fn {type}} compares every two columns, and takes at most
       {format_count(most_crossed_columns)}, not {format_count(length(columns))}.",
      i = "Screen the columns first, or give several such steps a part of them each."
    ))
  }
}

plot_verdicts <- function(table, outcome) {
  plot_filter(table, rep(1, nrow(table)), NULL) + ggplot2::scale_x_continuous(breaks = NULL)
}

beyond_top <- function(reason, strength, top) {
  place <- order(order(!is.na(reason), -signif(strength, 10)))
  replace(reason, is.na(reason) & place > top, paste("not in the top", top))
}
