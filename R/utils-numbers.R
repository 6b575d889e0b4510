# Numbers as people write them; src/core/spelling/numbers.h has the rules. `mark` is the decimal
# mark: ".", ",", or "either" where each value must show its own. The other mark, a space or an
# apostrophe may group thousands.

# What people type for a missing number or date.
missing_words <- c(
  "na", "n/a", "n.a.", "nan", "null", "none", "-", "--", "\u2013", "\u2014", "?", ".", "#n/a",
  "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"
)

is_missing_word <- function(x) is.na(x) | lower_text(x) %in% missing_words

# NA for what stands for missing, and NaN for what is not a number. `unit` is the percent or
# currency sign to leave out, or "" for none; by default any is.
parse_numbers <- function(x, mark, unit = NULL) {
  parse_numbers_cpp(as.character(x), list(mark = mark, unit = unit), missing_words)$values
}

# The fewest digits that a correct parser reads back exactly. R's own parser can be one bit off.
# A number that is written with digits alone gets the `ending`.
exact_numbers <- function(x, ending = "") {
  is_finite <- is.finite(x)
  text <- character(length(x))
  text[is_finite] <- exact_numbers_cpp(x[is_finite], ending)
  text[!is_finite] <- sprintf("%g", x[!is_finite])
  text
}

# Whether a `spread` among numbers of some `size` is only what arithmetic leaves behind, as between
# 0.3 and 0.1 + 0.2.
is_rounding <- function(spread, size) {
  is.finite(spread) & is.finite(size) & spread <= 1e-14 * abs(size)
}

# Whether some numbers are all one but for rounding.
are_one_number <- function(x) length(x) > 0 && is_rounding(max(x) - min(x), x[[1]])

# Each number's interval, from 1, among some ascending cuts. On many rows findInterval() is several
# times slower.
interval_numbers <- function(x, cuts, closed = "right") {
  interval_numbers_cpp(if (is.object(x)) as.double(x) else x, as.double(cuts), closed == "right")
}
