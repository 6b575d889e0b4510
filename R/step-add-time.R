# What the steps that read dates share. The calendar is computed by row expressions.

column_zone <- function(source, column) {
  if (in_memory(source)) zone_of(source_rows(source, column)[[1]])
}

# The operation that gives a time column as seconds on its zone's wall clock, in a hidden column.
clock_op <- function(source, column, zone = column_zone(source, column)) {
  op_clock(column, hidden_name(paste(c("clock", column, zone), collapse = " "), source), zone)
}

check_time_column <- function(source, column, arg, kinds = c("time", "number")) {
  check_string(column, arg)
  check_has_columns(names(source_kinds(source)), column, "data")
  kind <- source_kinds(source)[[column]]
  if (!kind %in% kinds) {
    stop_prepline("type", column = column, c(
      "{.arg {arg}} needs dates, but {.var {column}} is {describe_kind(kind)}.",
      i = "Put {.fn clean_types} first, or convert it with {.fn as.Date}."
    ))
  }
}

# From `seconds`. Years are counted from March, so that the leap day comes last.
civil_formulas <- rlang::exprs(
  days = seconds %/% 86400,
  in_era = (days + 719468) %% 146097,
  years = (in_era - in_era %/% 1460 + in_era %/% 36524 - in_era %/% 146096) %/% 365,
  from_march = in_era - 365 * years - years %/% 4 + years %/% 100,
  months = (5 * from_march + 2) %/% 153,
  year = years + 400 * ((days + 719468) %/% 146097) + (from_march >= 306),
  month = (months + 2) %% 12 + 1,
  day = from_march - (153 * months + 2) %/% 5 + 1,
  leap_year = (year %% 4 == 0) - (year %% 100 == 0) + (year %% 400 == 0),
  day_of_year = ifelse(from_march >= 306, from_march - 305, from_march + 60 + leap_year),
  weekday = (days + 3) %% 7 + 1
)

civil_chain <- function(source, clock, more = list(), ...) {
  inputs <- list(seconds = clock$output, ...)
  chain <- formula_chain(source, clock$output, c(civil_formulas, more), inputs)
  list(ops = c(list(clock), chain$ops), trees = chain$trees)
}
