# Rows sorted by series and time, for windows and aggregates.

# The rows in order of series and position. The last index is kept, since steps often share one.
panel_index <- function(keys, positions, cache) {
  given <- list(unname(keys), positions)
  if (!identical(cache$indexed, given, num.eq = FALSE)) {
    same_keys <- identical(cache$indexed[[1]], given[[1]]) &&
      length(cache$keys$code) == length(positions)
    if (!same_keys) cache$keys <- key_codes(keys, length(positions))
    index <- order_panel_cpp(cache$keys$code, length(cache$keys$labels), positions, thread_count())
    cache$index <- if (!is.null(index)) c(index, cache$keys)
    cache$indexed <- given
  }
  cache$index
}

checked_index <- function(index, time) {
  if (is.null(index)) stop_bad_times(time)
  if (index$least_gap == 0) {
    stop_prepline("time", column = time, row = index$closest, c(
      "Row {index$closest} has the same {.var {time}} as another row of its series.",
      i = "Name every key in {.arg by}, remove or add up the repeats, or use a finer {.arg step}."
    ))
  }
  index
}
