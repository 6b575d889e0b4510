# Dates and times as seconds since 1970 on a wall clock, and the calendar as row expressions.

seconds_a_day <- 86400

# Without a `zone`, a time is read in its own.
clock_seconds <- function(x, zone = NULL) {
  if (inherits(x, "difftime")) {
    return(as.double(x, units = "secs"))
  }
  if (!inherits(x, "POSIXct")) {
    return(floor(unclass(x)) * seconds_a_day)
  }
  zone <- zone %||% attr(x, "tzone")[1] %||% ""
  x <- as.double(x)
  if (zone == "UTC") {
    return(x)
  }
  # Clocks change on the quarter hour.
  quarter <- floor(x / 900) * 900
  starts <- unique(quarter[is.finite(quarter)])
  local <- as.POSIXlt(.POSIXct(starts), zone)
  wall <- unclass(as.Date(local)) * seconds_a_day + local$hour * 3600 + local$min * 60 + local$sec
  x + (wall - starts)[match(quarter, starts)]
}

# The name of a time's zone, or NULL for a date.
zone_of <- function(x) {
  if (!inherits(x, "POSIXct")) {
    return(NULL)
  }
  zone <- c(attr(x, "tzone")[1], Sys.getenv("TZ"))
  zone <- zone[nzchar(zone)][1]
  if (is.na(zone)) zone <- or_else(suppressWarnings(Sys.timezone()), "UTC")
  if (zone %in% c("GMT", "Etc/UTC", "Etc/GMT")) "UTC" else zone
}

column_zone <- function(source, column) {
  if (!is.null(source$columns)) zone_of(source_rows(source, column)[[1]])
}

op_clock <- function(source, column, zone = column_zone(source, column)) {
  name <- hidden_name(paste(c("clock", column, zone), collapse = " "), source)
  new_slot_op(source, "clock", column, name, zone = zone)
}

check_time_column <- function(source, column, arg, kinds = c("time", "number")) {
  check_string(column, arg)
  check_has_columns(names(source$kinds), column, "data")
  if (!source$kinds[[column]] %in% kinds) {
    stop_prepline("type", column = column, c(
      "{.arg {arg}} needs dates, but {.var {column}} is {describe_kind(source$kinds[[column]])}.",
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
  inputs <- list(seconds = tree_column(clock$output), ...)
  chain <- formula_chain(source, clock$output, c(civil_formulas, more), inputs)
  list(ops = c(list(clock), chain$ops), trees = chain$trees)
}
