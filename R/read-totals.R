# In English and Russian.
total_pattern <-
  "^((grand )?totals?|sum|\u0438\u0442\u043e\u0433\u043e|\u0432\u0441\u0435\u0433\u043e):?$"

# A last row of totals would pass for one huge case. Its label alone could be a real value, so the
# row goes only if it also adds up. `parse` gives the columns their types.
drop_total_row <- function(columns, parse) {
  n <- length(columns[[1]])
  if (n < 3) {
    return(columns)
  }
  label <- Find(Negate(is.na), take_rows(columns, n))
  if (!is.character(label) || !grepl(total_pattern, lower_text(label))) {
    return(columns)
  }
  adds_up <- function(x) {
    is.numeric(x) && isTRUE(abs(sum(as.double(x[-n]), na.rm = TRUE) / x[[n]] - 1) < 1e-4)
  }
  if (any(vapply(suppressMessages(parse(columns)), adds_up, TRUE))) {
    inform_prepline("skipped", "Skipped the last row, {.val {label}}, which sums the others.")
    return(as.list(take_rows(columns, -n)))
  }
  inform_prepline("total", c(
    "The last row starts with {.val {label}} but does not sum the others, so it stays.",
    i = "If it is a summary, remove it with {.code head(data, -1)}."
  ))
  columns
}
