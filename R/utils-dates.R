# Dates and times as people write them; src/core/spelling/dates.h has the rules.

# The `clock` as written, in seconds since 1970, any `offsets` from UTC, and the position of the
# first value that is `unread`, by a spelling's `order` and `first_year`.
written_times <- function(x, spelling) parse_times_cpp(as.character(x), spelling, missing_words)

# Seconds since 1970 in UTC; NA for what stands for missing, and NaN for what is not a date. ISO
# dates and named months need no `order`.
parse_times <- function(x, order) instants(written_times(x, list(order = order)), "UTC")

# Written times as seconds since 1970 in UTC. Those without an offset are on the `zone`'s clock.
instants <- function(written, zone) {
  clock <- written$clock
  offsets <- written$offsets
  if (is.null(offsets) && zone == "UTC") {
    return(clock)
  }
  offsets <- offsets %||% rep(NA, length(clock))
  if (anyNA(offsets)) {
    offsets[is.na(clock)] <- 0L
    local <- which(is.na(offsets))
    # The first offset is wrong within hours of a change of the clocks, and the second is right.
    offsets[local] <- zone_offsets(clock[local] - zone_offsets(clock[local], zone), zone)
  }
  clock - offsets
}

zone_offsets <- function(instants, zone) round(clock_seconds(.POSIXct(instants), zone) - instants)

# Whether a zone's clock shows every time that has an offset as it was written.
shows_as_written <- function(zone, written) {
  offsets <- written$offsets
  is.null(offsets) || all(zone_offsets(written$clock - offsets, zone) == offsets, na.rm = TRUE)
}

# The names of these zones count hours west of Greenwich, so their sign is the offset's opposite.
fixed_zone <- function(offset) {
  hours <- abs(offset) %/% 3600
  minutes <- abs(offset) %% 3600 %/% 60
  signs <- if (offset > 0) c("+", "-") else c("-", "+")
  if (offset == 0) {
    "UTC"
  } else if (minutes == 0 && hours <= 12) {
    sprintf("Etc/GMT%s%d", signs[[2]], hours)
  } else {
    sprintf("<%1$s%3$02d%4$02d>%2$s%3$02d:%4$02d", signs[[1]], signs[[2]], hours, minutes)
  }
}

# Many zones share their rules, so the best known of each kind is tried first.
familiar_zones <- c(
  "Europe/London", "Europe/Berlin", "Europe/Athens", "America/New_York", "America/Chicago",
  "America/Denver", "America/Los_Angeles", "Australia/Sydney", "Pacific/Auckland"
)

# A zone whose changes of the clocks explain the offsets of some written times, or NULL.
find_zone <- function(written) {
  rows <- which(!is.na(written$offsets))
  spread <- rows[seq(1, length(rows), length.out = min(length(rows), 100))]
  probe <- c(spread, rows[!duplicated(written$offsets[rows])])
  few <- list(clock = written$clock[probe], offsets = written$offsets[probe])
  # No clock moves by more than two hours with the seasons.
  if (diff(range(few$offsets)) > 7200) {
    return(NULL)
  }
  places <- grep("^(Africa|America|Asia|Atlantic|Australia|Europe|Pacific)/", OlsonNames())
  places <- sort(OlsonNames()[places], method = "radix")
  fits <- function(zone) shows_as_written(zone, few) && shows_as_written(zone, written)
  Find(fits, union(intersect(familiar_zones, places), places))
}

is_zone <- function(x) is_name(x) && grepl("^[A-Za-z<][A-Za-z0-9/_+:<>-]*$", x)

is_first_year <- function(x) is_count(1000)(x) && x <= 9900
