# The verdict on a tally of dates; see R/read-types.R.

# What a `given` spelling states, and for the rest, what `dates` does, as in "dmy from 1930".
stated_dates <- function(dates, given) {
  words <- unlist(strsplit(dates %||% "", " ", fixed = TRUE))
  stated <- list(
    order = intersect(words, c("dmy", "mdy", "ymd")),
    first_year = as.integer(grep("^[0-9]+$", words, value = TRUE))
  )
  utils::modifyList(stated[lengths(stated) > 0], without_nulls(as.list(given)))
}

date_verdict <- function(found, least, stated, has_year_last) {
  misfits <- found$misfits
  order <- stated[["order"]] %||% names(which.min(misfits$weight[c("dmy", "mdy")]))
  share <- 1 - misfits$weight[[order]] / found$present
  doubt <- if (!is.null(stated[["order"]]) && misfits$weight[[order]] > found$unread) {
    rows <- which(is.nan(parse_times(found$x, order)) & !is.na(parse_times(found$x, NULL)))
    example <- example_at(found, if (length(rows) > 0) rows else misfits$first[[order]])
    paste(example, "does not fit the stated order", quoted(order))
  }
  years <- found$short_years[[order]]
  problem <- c(
    if (is.null(stated[["order"]])) open_order(found, has_year_last),
    if (isTRUE(share < least)) {
      doubt %||% paste("mostly dates, but also", example_at(found, misfits$first[[order]]))
    },
    if (is.null(stated$first_year)) open_century(found, years, order)
  )
  if (length(problem) > 0) {
    return(left_as_text(problem[[1]]))
  }
  # Later years of two digits are taken to be those nearest to these.
  nearest <- if (length(years) > 0) sum(years) %/% 2L - 49L
  spelling <- without_nulls(list(
    type = "date", order = stated[["order"]] %||% if (found$needs_order) order,
    first_year = stated$first_year %||% nearest, has_time = stated$has_time %||% found$has_time
  ))
  zone <- if (spelling$has_time) choose_zone(found, spelling, stated$zone)
  c(spelling, without_nulls(list(zone = zone$name, share = share, remarks = c(doubt, zone$remark))))
}

# With points the day comes first, as it does wherever they are used. If other columns put the year
# last, so does 15-12-16.
open_order <- function(found, has_year_last) {
  unread <- found$misfits$weight
  if (unread[["dmy"]] == unread[["mdy"]] && !is.na(found$two_readings) && !found$has_only_points) {
    paste(example_at(found, found$two_readings), "may start with the day or the month; set `dates`")
  } else if (found$present > 0 && found$has_only_pairs && unread[["ymd"]] == 0 && !has_year_last) {
    paste(example_at(found, found$short_year), "may start or end with the year; set `dates`")
  }
}

# `years` is the range of the two-digit years, read as 1969 to 2068. One far ahead may as well be a
# birth in the last century, the more so if others are in that century.
open_century <- function(found, years, order) {
  this_year <- as.POSIXlt(Sys.Date())$year + 1900
  if (length(years) > 0 && years[[2]] > this_year + if (years[[1]] < 2000) 10 else 20) {
    sprintf(
      "the year %02d may be %d or %d; give the earliest possible year, as in `dates = \"%s\"`",
      years[[2]] %% 100, years[[2]] - 100, years[[2]],
      paste(c(if (found$needs_order) order, "from", this_year - 99), collapse = " ")
    )
  }
}

# The `name` of a zone that keeps both the instant and the written day of every time. Where none
# can, the instant is kept, since the order of events guards against leaks, with a `remark`.
choose_zone <- function(found, spelling, stated) {
  offsets <- unique(found$offsets)
  if (length(offsets) == 0) {
    return(list(name = stated %||% "UTC"))
  }
  zone <- if (length(offsets) == 1) fixed_zone(offsets)
  if (is.null(zone) || !identical(zone, stated %||% zone)) {
    written <- written_times(found$x, spelling)
    zone <- if (is.null(stated)) {
      find_zone(written)
    } else if (shows_as_written(stated, written)) {
      stated
    }
  }
  name <- zone %||% stated %||% "UTC"
  list(name = name, remark = c(
    if (is.null(zone)) {
      paste("times with other offsets are shown in the zone", name,
            "and may fall on another day than written")
    },
    if (!is.na(found$without_offset)) {
      paste(example_at(found, found$without_offset), "has no offset, and is taken to be in", name)
    }
  ))
}
