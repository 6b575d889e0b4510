# The "number" action as regular expressions, which accept what src/core/spelling/numbers.h does.

is_unit <- function(x) {
  is_name(x) && stringi::stri_detect_regex(x, "^[%\\$\u00a3\u00a5\u20a0-\u20bf]?\\z")
}

group_marks <- function(mark) paste0("[", if (mark == ".") "," else ".", " '\u00a0\u202f]")

# What may stand between a number's signs and its digits.
number_padding <- function(unit) paste0(" \u00a0\u202f", unit)

# Without a `unit`, not even "", a number has at most a leading plus or minus.
number_pattern <- function(mark, unit = NULL) {
  whole <- sprintf("([0-9]+|[1-9][0-9]{0,2}(%s[0-9]{3})+)", group_marks(mark))
  finite <- sprintf("(%1$s([%2$s][0-9]*)?|[%2$s][0-9]+)([eE][-+]?[0-9]+)?", whole, mark)
  body <- sprintf("(%s|[Ii]nf(inity)?)", finite)
  if (is.null(unit)) {
    return(sprintf("^[-+]?%s$", body))
  }
  signed <- "^%1$s(([-+\u2212]%1$s)?%2$s|%2$s%1$s[-\u2212]|[(]%1$s%2$s%1$s[)])%1$s$"
  sprintf(signed, sprintf("[%s]*", number_padding(unit)), body)
}

# For an operation without a `unit`. It was fitted on what R's own parser gave, which can be one bit
# off, and a value on the edge of a bin must stay there.
parse_bare_numbers <- function(x, mark) {
  x <- trim_text(x)
  is_number <- stringi::stri_detect_regex(x, number_pattern(mark)) %in% TRUE
  plain <- stringi::stri_replace_all_regex(x[is_number], group_marks(mark), "")
  numbers <- rep(NaN, length(x))
  numbers[is_number] <- as.double(sub(",", ".", plain, fixed = TRUE))
  numbers[!is_number][is_missing_word(x[!is_number])] <- NA
  numbers
}

# Trimmed text `x` as a number, by a spelling's `mark` and `unit`; NULL where it is not one.
number_sql <- function(spelling, x, dialect) {
  text <- function(value) sql_text(value, dialect)
  replace <- function(x, pattern, with) sprintf(dialect$replace, x, text(pattern), text(with))
  has <- function(pattern) sprintf("(%s IS NOT NULL)", sprintf(dialect$extract, x, text(pattern)))
  unit <- spelling[["unit"]]
  marks <- if (spelling$mark == "either") c(".", ",") else spelling$mark
  fits <- vapply(marks, function(mark) has(number_pattern(mark, unit)), "")
  if (length(marks) == 2) fits <- sprintf("%s AND NOT (%s AND %s)", fits, rev(fits), has("[.,]"))
  if (identical(unit, "%")) fits <- paste(fits, "AND", has("%"))
  padding <- number_padding(unit)
  body <- if (is.null(unit)) x else replace(x, sprintf("^[%1$s]+|[%1$s]+$", paste0(
    "-+()\u2212", padding
  )), "")
  values <- vapply(marks, function(mark) {
    plain <- replace(replace(body, group_marks(mark), ""), ",", ".")
    sprintf("CAST(%s AS %s)", plain, dialect$double)
  }, "")
  if (!is.null(unit)) {
    is_negative <- has(sprintf("^[%1$s]*[-(\u2212]|[-\u2212][%1$s]*$", padding))
    values <- paste(values, "*", case_when(is_negative, "-1", "1"))
  }
  case_when(fits, values, "NULL")
}
