# Tests of the fields of stored objects, which may have been edited or cut short.

is_names <- function(x) is.character(x) && !anyNA(x) && all(validUTF8(x))
is_name <- function(x) is_names(x) && length(x) == 1

is_name_set <- function(x) is_names(x) && !anyDuplicated(x)

is_finite_number <- function(x) is.numeric(x) && length(x) == 1 && is.finite(x)

is_ascending <- function(x) is.double(x) && !anyNA(x) && !is.unsorted(x, strictly = TRUE)

is_table <- function(x) {
  is.list(x) && rlang::is_named(x) && all(vapply(x, rlang::is_bare_atomic, TRUE)) &&
    length(unique(lengths(x))) == 1
}

optional <- function(test) function(x) is.null(x) || test(x)

one_of <- function(...) {
  choices <- c(...)
  function(x) rlang::is_string(x, choices)
}

positions_to <- function(size) function(x) is.integer(x) && all(x >= 1 & x <= size, na.rm = TRUE)

table_with <- function(...) {
  types <- c(...)
  function(x) {
    is.data.frame(x) && is_table(x) && isTRUE(all(vapply(x, typeof, "")[names(types)] == types))
  }
}

is_count <- function(least) {
  function(x) is_finite_number(x) && x >= least && x == round(x) && x < 1e12
}

is_share <- function(x) is_finite_number(x) && x >= 0 && x <= 1

is_doubles <- function(x, size) is.double(x) && length(x) == size

# Whether `x` holds only lists, data frames and vectors with no class, and so survives JSON.
is_plain_data <- function(x) {
  if (is.list(x)) all(vapply(x, is_plain_data, TRUE)) else is.null(x) || rlang::is_bare_atomic(x)
}

# Each of `...` tests the field of its name.
require_fields <- function(.x, .what, ...) {
  if (!is.list(.x) || anyDuplicated(names(.x))) {
    stop_damaged(paste(.what, "is not a list of fields"))
  }
  tests <- list(...)
  for (i in seq_along(tests)) {
    field <- names(tests)[[i]]
    if (!isTRUE(tests[[i]](.x[[field]]))) {
      stop_damaged(sprintf("the field `%s` of %s is missing or wrong", field, .what))
    }
  }
}

# How a file spelled some columns; see parse_by_spelling().
are_spellings <- function(x) {
  for (spelling in if (is.list(x)) x) {
    require_fields(
      spelling, "a spelling",
      type = one_of("number", "date"), mark = optional(one_of(".", ",", "either")),
      is_grouped = optional(isTRUE),
      order = optional(one_of("dmy", "mdy", "ymd")), unit = optional(is_name),
      first_year = optional(is_count(0)), has_time = optional(rlang::is_bool),
      zone = optional(is_name)
    )
  }
  rlang::is_bare_list(x) && is_name_set(names(x))
}
