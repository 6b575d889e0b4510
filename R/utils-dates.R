# Dates and times as people write them, whatever the locale. Times are in UTC.

# The three parts of each date as text, and the `seconds` into its day.
split_dates <- function(x) {
  x <- stringi::stri_replace_first_regex(x, "^(\\d{1,2})([A-Za-z]{3})(\\d{2,4})", "$1-$2-$3")
  part <- "(\\d{1,4}|[A-Za-z]{3,9})(?:st|nd|rd|th)?"
  time <- paste0(
    "(\\d{1,2}):(\\d\\d)(?::(\\d\\d(?:[.]\\d+)?))? ?([AaPp][Mm])?",
    " ?(?:Z|UTC|([-+])(\\d\\d):?(\\d\\d))?"
  )
  found <- stringi::stri_match_first_regex(
    x, sprintf("^%1$s([-./ ]) ?%1$s(?:[-./ ]|, ?)(\\d{1,4})(?:(?:[T :]|, )%2$s)?$", part, time)
  )
  number <- function(k) or_else(as.double(found[, k]), 0)
  hour <- ifelse(is.na(found[, 9]), number(6), number(6) %% 12 + 12 * grepl("^[Pp]", found[, 9]))
  zone <- ifelse(found[, 10] %in% "-", -1, 1) * (3600 * number(11) + 60 * number(12))
  seconds <- 3600 * hour + 60 * number(7) + number(8) - zone
  list(
    parts = found[, c(2, 4, 5), drop = FALSE], separator = found[, 3],
    has_time = !is.na(found[, 6]),
    seconds = replace(seconds, hour > 23 | number(7) > 59 | number(8) >= 61, NA)
  )
}

# Seconds since 1970; NA for what stands for missing, and NaN for what is not a date. `order`, "dmy"
# or "mdy", is used only where the text does not decide it.
parse_times <- function(x, order, pieces = split_dates(trim_text(x))) {
  parts <- pieces$parts
  months <- lower_text(c(month.abb, month.name))
  month_of <- function(text) (match(lower_text(text), months) - 1) %% 12 + 1
  named <- cbind(month_of(parts[, 1]), month_of(parts[, 2]))
  numbers <- matrix(strtoi(parts, 10), ncol = 3)
  is_year_first <- grepl("^\\d{4}$", parts[, 1]) | (order == "ymd" & nchar(parts[, 3]) <= 2)
  is_month_first <- !is.na(named[, 1]) | (order == "mdy" & is.na(named[, 2]) & !is_year_first)
  year_text <- ifelse(is_year_first, parts[, 1], parts[, 3])
  year <- strtoi(year_text, 10)
  year <- ifelse(nchar(year_text) == 2, year + ifelse(year < 69, 2000, 1900), year)
  month <- ifelse(
    is_month_first, or_else(named[, 1], numbers[, 1]), or_else(named[, 2], numbers[, 2])
  )
  day <- ifelse(is_year_first, numbers[, 3], ifelse(is_month_first, numbers[, 2], numbers[, 1]))
  days <- as.double(as.Date(paste(year, month, day), "%Y %m %d"))
  # 1.2.10 is more likely a version than a date.
  is_terse <- nchar(year_text) == 2 & pieces$separator == "." & nchar(parts[, 2]) == 1
  days[!nchar(year_text) %in% c(2, 4) | year < 1000 | day > 31 | is_terse] <- NA
  ifelse(is_missing_word(trim_text(x)), NA_real_, or_else(86400 * days + pieces$seconds, NaN))
}

# For trimmed text with weights `n`: the `share` that is dates in the better `order`, which is NA if
# both serve but differ, as in 01/10/2009. With points the day comes first, as it does wherever they
# are used.
judge_dates <- function(x, n = rep(1, length(x))) {
  pieces <- split_dates(x)
  times <- lapply(c("dmy", "mdy"), parse_times, x = x, pieces = pieces)
  shares <- vapply(times, function(time) sum(n[!is.na(time)]) / sum(n), 0)
  is_open <- shares[[1]] == shares[[2]] && !identical(times[[1]], times[[2]]) &&
    !all(pieces$separator %in% c(".", NA))
  list(
    share = max(shares), order = if (!is_open) c("dmy", "mdy")[[which.max(shares)]] else NA,
    has_year_last = any(nchar(pieces$parts[, 3]) == 4, na.rm = TRUE),
    may_start_with_year = all(grepl("^\\d\\d-\\d\\d-\\d\\d( |T|$)", x)) &&
      !anyNA(parse_times(x, "ymd", pieces)),
    has_time = any(pieces$has_time), example = x[is.na(times[[which.max(shares)]])][1]
  )
}

as_time <- function(seconds, has_time) {
  if (has_time) .POSIXct(seconds, "UTC") else .Date(seconds / 86400)
}
