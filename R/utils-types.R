# What the special classes of column mean. Every table comes in through as_columns(), and every
# vector through plain_column(), so the rest of the package sees only what is on the right:
#
#   haven's labelled        the bare values, with declared missing codes as NA
#   POSIXlt, IDate          POSIXct, Date
#   difftime, hms           difftime in seconds
#   ITime                   a number of seconds
#   integer64               doubles, or if those would lose digits, a wide column
#
# A wide column is its nearest doubles wherever it counts as a number, and exact as a key.

made_plain <- function(columns) {
  for (i in special_columns_cpp(columns)) columns[[i]] <- plain_special(columns[[i]])
  columns
}

plain_column <- function(x) if (is.object(x)) made_plain(list(x))[[1]] else x

as_numbers <- function(x) as.double(plain_column(x))

plain_special <- function(x) {
  if (inherits(x, "integer64")) {
    plain_integer64(x)
  } else if (inherits(x, "haven_labelled")) {
    plain_labelled(x)
  } else if (inherits(x, "POSIXlt")) {
    as.POSIXct(x)
  } else if (inherits(x, "difftime")) {
    .difftime(as.double(.difftime(bare_values(x), attr(x, "units")), units = "secs"), "secs")
  } else if (inherits(x, "IDate")) {
    .Date(as.double(bare_values(x)))
  } else {
    bare_values(x)
  }
}

bare_values <- function(x) `attributes<-`(x, NULL)

plain_labelled <- function(x) {
  values <- bare_values(x)
  range <- attr(x, "na_range")
  if (!is.null(range)) values[which(values >= range[[1]] & values <= range[[2]])] <- NA
  replace(values, values %in% attr(x, "na_values"), NA)
}

# From here on, doubles skip some whole numbers.
least_wide <- 2^53

plain_integer64 <- function(x) {
  numbers <- integer64_numbers_cpp(x)
  if (!has_wide_values(numbers)) {
    return(numbers)
  }
  rlang::check_installed("bit64", "for whole numbers beyond 2^53.")
  loadNamespace("bit64")
  structure(bare_values(x), class = c("prepline_wide", "integer64"))
}

has_wide_values <- function(numbers) any(abs(numbers) >= least_wide, na.rm = TRUE)

is_wide <- function(x) inherits(x, "prepline_wide")

#' @export
as.double.prepline_wide <- function(x, ...) integer64_numbers_cpp(x)

#' @export
xtfrm.prepline_wide <- function(x) integer64_numbers_cpp(x)

# Values that base R compares and sorts as it should the column's own.
comparable <- function(x) {
  if (is_wide(x)) data.table::frank(x, ties.method = "dense", na.last = "keep") else x
}

# For code outside the package, which would read a wide column's bits as a double's.
narrowed <- function(columns) lapply(columns, function(x) if (is_wide(x)) as.double(x) else x)

# Plain `columns` that go back to the user, with the classes and values that they have in `data`.
as_given <- function(columns, data) {
  given <- given_columns(data, names(columns))
  for (i in special_columns_cpp(given)) {
    if (column_kinds_cpp(given[i]) == column_kinds_cpp(columns[i])) columns[[i]] <- given[[i]]
  }
  columns
}

# Rows of the user's table. `[` strips a class whose package is not loaded.
given_rows <- function(data, rows) {
  part <- data[rows, , drop = FALSE]
  for (i in special_columns_cpp(data)) {
    if (!is.object(part[[i]])) part[[i]] <- vctrs::vec_slice(.subset2(data, i), rows)
  }
  part
}

# A date as the start of its day, or a time as the day on its own clock, to suit the `other`.
like_time <- function(x, other) {
  if (inherits(x, "Date") && inherits(other, "POSIXct")) {
    as.POSIXct(format(x), tz = zone_of(other), format = "%Y-%m-%d")
  } else if (inherits(x, "POSIXct") && inherits(other, "Date")) {
    as.Date(as.POSIXlt(x))
  } else {
    x
  }
}

# Two plain columns of numbers, or two of times, as one that loses nothing of either.
joined_values <- function(x, y) {
  if (is_wide(x) || is_wide(y)) {
    bits <- lapply(list(x, y), function(x) bare_values(bit64::as.integer64(x)))
    is_whole <- function(x) is_wide(x) || all(x == round(x) & abs(x) < 2^63, na.rm = TRUE)
    if (is_whole(x) && is_whole(y)) {
      return(plain_integer64(unlist(bits)))
    }
  }
  if (is.numeric(x) || is.numeric(y)) {
    c(as.double(x), as.double(y))
  } else if (inherits(x, "POSIXct")) {
    vctrs::vec_c(x, like_time(y, x))
  } else {
    vctrs::vec_c(like_time(x, y), y)
  }
}
