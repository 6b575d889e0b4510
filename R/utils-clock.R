# Dates and times as seconds since 1970 on a wall clock.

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

# Rounded to a tenth of a second in binary, so that whole days between two times come out whole.
in_days <- function(time, is_dated) {
  if (is_dated) as.double(round(time / seconds_a_day * 2^20) / 2^20) else time
}

as_dates <- function(x, column) {
  if (is.character(x) && all(grepl("^\\d{4}-", x) | is.na(x))) x <- as.Date(x, "%Y-%m-%d")
  if (!inherits(x, c("Date", "POSIXt"))) stop_argument(column, "dates, or text like 2024-01-31", x)
  known_values(as.Date(as.POSIXlt(x)), column)
}

known_values <- function(x, column) {
  if (anyNA(x)) {
    stop_prepline("missing", column = column, c(
      "{.var {column}} is missing or unreadable in {count_of(sum(is.na(x)), 'row')}.",
      i = "Correct those rows, or leave them out."
    ))
  }
  x
}

month_number <- function(date) {
  parts <- as.POSIXlt(date)
  12 * (parts$year + 1900) + parts$mon
}

stop_bad_times <- function(time) {
  stop_prepline("time", column = time, c(
    "Column {.var {time}} has missing or impossible times.",
    i = "Correct those rows, or leave them out."
  ))
}
