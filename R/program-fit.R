# What every fit shares: a class, the `version` of its layout, and a `program`.

format_version <- 2L
fit_kinds <- c("recipe", "scorecard", "calibrator", "model", "grades")

# Fields are sorted, so that equal fits are identical however they were put together.
new_fit <- function(kind, fields) {
  fields <- without_nulls(replace(unclass(fields), "version", format_version))
  structure(fields[order(names(fields), method = "radix")], class = paste0("prepline_", kind))
}

fit_kind <- function(x) fit_kinds[inherits(x, paste0("prepline_", fit_kinds), TRUE) > 0][1]

is_card <- function(x) inherits(x, "prepline_scorecard")

# A fit in today's layout. Every function that takes a fit from a user starts with this, or with
# checked_fit(). R/store-format-1.R has the methods that bring older ones up to date.
current_fit <- function(x) {
  version <- if (is.list(x)) .subset2(x, "version")
  if (identical(version, format_version)) x else migrate_fit(x)
}

migrate_fit <- function(x) UseMethod("migrate_fit")

stop_unknown_format <- function() {
  stop_prepline("version", c(
    "This fit is in a format that this version of prepline does not know.",
    i = "If a newer prepline made it, upgrade the package. Otherwise fit it again."
  ))
}

# The same, for one of some `kinds` of fit.
as_fit <- function(x, kinds, arg = rlang::caller_arg(x)) {
  if (!fit_kind(x) %in% kinds) {
    stop_argument(arg, paste("a fitted", sub(", (\\w+)$", " or \\1", toString(kinds))), x)
  }
  current_fit(x)
}

# The same, with a full check of a fit that came from outside or is about to leave. predict() relies
# instead on the cheap checks that the C++ bindings make.
checked_fit <- function(x, kinds = fit_kinds, arg = rlang::caller_arg(x)) {
  x <- as_fit(x, kinds, arg)
  or_damaged({
    validate_program(x[["program"]])
    validate_fit(x)
  })
  x
}

validate_fit <- function(x) UseMethod("validate_fit")

# Code that reads stored fields may fail on damaged ones in ways that no check foresaw.
or_damaged <- function(code) {
  withCallingHandlers(code, error = function(error) {
    if (!inherits(error, "prepline_error")) stop_damaged("its parts do not fit together")
  })
}
