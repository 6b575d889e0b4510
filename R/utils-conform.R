# Columns of new data, checked against the kinds that they had in training.
conform_columns <- function(data, kinds, arg = "newdata", parsed = list()) {
  have <- names(data)
  at <- match(names(kinds), have)
  if (anyNA(at)) check_has_columns(have, names(kinds), arg)
  if (anyDuplicated.default(have)) check_distinct_names(have[have %in% names(kinds)], arg)
  columns <- as_columns(data, at)
  given <- column_kinds_cpp(columns)
  for (i in which(given != kinds)) {
    parser <- parsed[[names(kinds)[[i]]]]
    if (identical(parser$kind, given[[i]])) {
      if (given[[i]] == "time") {
        columns[[i]] <- as.double(as.POSIXct(columns[[i]])) / if (parser$has_time) 1 else 86400
      }
      next
    }
    columns[[i]] <- conform_column(columns[[i]], names(kinds)[[i]], given[[i]], kinds[[i]])
  }
  columns
}

conform_column <- function(x, column, given, trained) {
  if (is_category(given) && is_category(trained)) {
    return(x)
  }
  # A column with no values says nothing about its type.
  if (given == "other" || !all(is.na(x))) stop_changed_type(column, given, trained)
  rep(if (is_category(trained)) NA_character_ else NA_real_, length(x))
}

stop_changed_type <- function(column, given, trained) {
  fix <- if (is_category(trained)) "as.character" else if (trained == "number") "as.numeric"
  stop_prepline("type", column = column, c(
    "Column {.var {column}} was {describe_kind(trained)} in training,
     but is {describe_kind(given)} now.",
    i = if (is.null(fix)) "Give it the same type." else "Convert it, for example with {.fn {fix}}."
  ))
}
