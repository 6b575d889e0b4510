# Checks of arguments. Each names the argument as the caller spelled it.

stop_argument <- function(arg, expected, value) {
  given <- if (is.null(value)) {
    "NULL"
  } else if (is.atomic(value) && length(value) == 1) {
    if (is.character(value)) encodeString(value, quote = "\"") else format(value)
  } else {
    sprintf("a <%s> of length %d", class(value)[[1]], length(value))
  }
  stop_prepline("argument", "{.arg {arg}} must be {expected}, not {given}.", argument = arg)
}

check_number <- function(x, min = -Inf, max = Inf, whole = FALSE, infinite = FALSE,
                         arg = rlang::caller_arg(x)) {
  is_number <- is.numeric(x) && length(x) == 1 && !is.na(x)
  if (is_number && all(x >= min, x <= max, infinite | is.finite(x), !whole | x == round(x))) {
    return(invisible())
  }
  range <- if (is.finite(max)) {
    paste("from", format_number(min), "to", format_number(max))
  } else if (is.finite(min)) {
    paste("of at least", format_number(min))
  }
  expected <- c(if (whole) "a whole number" else "a number", range)
  stop_argument(arg, paste(expected, collapse = " "), x)
}

check_flag <- function(x, arg = rlang::caller_arg(x)) {
  if (!rlang::is_bool(x)) stop_argument(arg, "TRUE or FALSE", x)
}

check_string <- function(x, arg = rlang::caller_arg(x)) {
  if (!rlang::is_string(x)) stop_argument(arg, "a single string", x)
}

check_choice <- function(x, choices, arg = rlang::caller_arg(x)) {
  if (!rlang::is_string(x, choices)) {
    stop_argument(arg, paste("one of", toString(encodeString(choices, quote = "\""))), x)
  }
}

check_no_dots <- function(...) {
  if (...length() > 0) {
    given <- rlang::names2(rlang::enquos(...))
    given[given == ""] <- "..."
    stop_prepline("argument", c(
      "Unknown argument{?s}: {.arg {unique(given)}}.",
      i = "Check the spelling, and give options by name."
    ))
  }
}

check_given <- function(x) {
  if (missing(x)) {
    arg <- as.character(substitute(x))
    stop_prepline("argument", "{.arg {arg}} is needed: a fit keeps no copy of its rows.")
  }
}

check_data_frame <- function(x, arg = rlang::caller_arg(x)) {
  if (!is.data.frame(x)) stop_argument(arg, "a data frame", x)
}

# For an argument that may have been a path, once that is read.
check_table <- function(x, arg = rlang::caller_arg(x)) {
  if (!is.data.frame(x)) stop_argument(arg, "a data frame or the path of a file", x)
}

check_has_columns <- function(have, wanted, arg) {
  column <- as.character(wanted[!wanted %in% have])
  if (length(column) > 0) {
    stop_prepline("absent", column = column, c(
      "{.arg {arg}} has no {cli::qty(column)}column{?s} {.var {column}}.",
      i = "Check the spelling, or add {cli::qty(column)}{?it/them}."
    ))
  }
}

check_distinct_names <- function(names, arg) {
  column <- unique(names[duplicated(names)])
  if (length(column) > 0) {
    stop_prepline("names", column = column, c(
      "{.arg {arg}} has several columns named {.var {column}}.",
      i = "Give each column its own name, for example with {.fn make.unique}."
    ))
  }
}

check_choices <- function(x, choices, arg = rlang::caller_arg(x)) {
  if (!is.character(x) || length(x) == 0 || anyDuplicated(x)) {
    stop_argument(arg, "distinct names", x)
  }
  for (choice in x) check_choice(choice, choices, arg)
}

# For an option each of whose values makes a column, a bin or a fit.
check_size <- function(x, most = 10000, arg = rlang::caller_arg(x)) {
  if (length(x) > most) {
    stop_prepline("limit", argument = arg, c(
      "{.arg {arg}} has {format_count(length(x))} values, past the limit of {format_count(most)}.",
      i = "Give fewer."
    ))
  }
}

check_numbers <- function(x, ..., arg = rlang::caller_arg(x)) {
  check_size(x, arg = arg)
  if (!is.numeric(x) || length(x) == 0 || anyDuplicated(x)) {
    stop_argument(arg, "distinct numbers", x)
  }
  for (value in x) check_number(value, ..., arg = arg)
}

check_names <- function(x, arg = rlang::caller_arg(x)) {
  if (!is_name_set(x) || length(x) == 0) stop_argument(arg, "names of columns", x)
}

check_seed <- function(seed) check_number(seed, min = 0, max = .Machine$integer.max, whole = TRUE)

check_cuts <- function(x, arg) {
  check_size(x, arg = arg)
  if (!is.numeric(x) || anyNA(x)) stop_argument(arg, "numbers, none of them missing", x)
}

most_nesting <- 100

check_nesting <- function(depth, what = "An expression") {
  if (depth > most_nesting) {
    stop_prepline("limit", c(
      "{what} is nested past the limit of {most_nesting} levels.",
      i = "Write it in several smaller parts."
    ))
  }
}

# For code that is about to be walked by recursion.
check_code_depth <- function(code) {
  calls <- list(code)
  depth <- 0
  while (length(calls <- Filter(is.call, calls)) > 0) {
    check_nesting(depth <- depth + 1)
    calls <- unlist(lapply(calls, function(x) as.list(unclass(x))[-1]), recursive = FALSE)
  }
}
