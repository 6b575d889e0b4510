most_periods <- 1000
period_units <- c("year", "quarter", "month", "week", "day")

# The periods' `labels`, in order, and each row's `number` among them.
row_periods <- function(quosure, data, by) {
  name <- rlang::as_label(quosure)
  if (rlang::quo_is_symbol(quosure) && !exists(name, rlang::quo_get_env(quosure))) {
    check_has_columns(names(data), name, "data")
  }
  period <- rlang::eval_tidy(quosure, as_columns(data)) %||% rep("all", nrow(data))
  if (rlang::is_string(period) && (nrow(data) > 1 || period %in% names(data))) {
    check_has_columns(names(data), period, "data")
    period <- .subset2(data, period)
  }
  if (inherits(period, "POSIXt")) period <- as.Date(as.POSIXlt(period))
  is_iso <- is.character(period) && all(grepl("^\\d{4}-\\d\\d-\\d\\d", stats::na.omit(period)))
  if (is_iso) period <- as.Date(period, "%Y-%m-%d")
  if (!is.atomic(period) || length(period) != nrow(data)) {
    stop_argument("period", "a column's name, or a value for each row", period)
  }
  if (inherits(period, "Date") && !all(is.na(period))) period <- as.Date(cut(period, by))
  labels <- sort(unique(period), method = "radix", na.last = TRUE)
  stop_past_limit(name, length(labels), most_periods, "periods", "Group them into longer ones.")
  list(labels = labels, number = match(period, labels))
}

# Months need no day.
period_labels <- function(periods) {
  is_monthly <- inherits(periods, "Date") && all(format(periods, "%d") %in% c("01", NA))
  paste(if (is_monthly) format(periods, "%Y-%m") else periods)
}
