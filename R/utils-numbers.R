# Numbers as people write them. `mark` is the decimal mark; the other mark, a space or an apostrophe
# may group thousands.

# What people type for a missing number or date.
missing_words <- c(
  "na", "n/a", "n.a.", "nan", "null", "none", "-", "--", "\u2013", "\u2014", "?", ".", "#n/a",
  "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"
)

is_missing_word <- function(x) is.na(x) | lower_text(x) %in% missing_words

group_marks <- function(mark) paste0("[", if (mark == ".") "," else ".", " '\u00a0\u202f]")

number_pattern <- function(mark) {
  whole <- sprintf("([0-9]+|[1-9][0-9]{0,2}(%s[0-9]{3})+)", group_marks(mark))
  finite <- sprintf("(%1$s([%2$s][0-9]*)?|[%2$s][0-9]+)([eE][-+]?[0-9]+)?", whole, mark)
  sprintf("^[-+]?(%s|[Ii]nf(inity)?)$", finite)
}

# NA for what stands for missing, and NaN for what is not a number.
parse_numbers <- function(x, mark) {
  x <- trim_text(x)
  is_number <- stringi::stri_detect_regex(x, number_pattern(mark)) %in% TRUE
  plain <- stringi::stri_replace_all_regex(x[is_number], group_marks(mark), "")
  numbers <- rep(NaN, length(x))
  numbers[is_number] <- as.double(sub(",", ".", plain, fixed = TRUE))
  numbers[!is_number][is_missing_word(x[!is_number])] <- NA
  numbers
}

# For trimmed text with weights `n`: the `share` that is numbers under the better decimal `mark`,
# which is NA if both serve but differ, as in 1,234; whether it is `decided` by the text; and
# whether it `is_code` that a number would damage.
judge_numbers <- function(x, n = rep(1, length(x))) {
  fits <- lapply(c(".", ","), function(mark) stringi::stri_detect_regex(x, number_pattern(mark)))
  shares <- vapply(fits, function(is_number) sum(n[is_number]) / sum(n), 0)
  is_tied <- shares[[1]] == shares[[2]]
  has_mark <- function(mark) any(grepl(mark, x[fits[[1]]], fixed = TRUE))
  list(
    share = max(shares),
    mark = if (!is_tied) c(".", ",")[[which.max(shares)]] else if (has_mark(",")) NA else ".",
    is_decided = !is_tied,
    has_point = has_mark("."),
    is_code = any(grepl("^([-+]?0[0-9]|[-+]?[0-9]{16,}$|[+][0-9]{9,}$|[0-9]+E[0-9]+$)", x)),
    example = x[!fits[[which.max(shares)]]][1]
  )
}

# The fewest digits that a correct parser reads back exactly. R's own parser can be one bit off.
exact_numbers <- function(x) {
  text <- sprintf("%.15g", x)
  finite <- which(is.finite(x))
  text[finite][abs(x[finite]) > 1e308] <- "0"
  for (format in c("%.16g", "%.17g")) {
    read <- unlist(jsonlite::parse_json(paste0("[", toString(text[finite]), "]")))
    inexact <- finite[read != x[finite]]
    text[inexact] <- sprintf(if (any(abs(x[inexact]) > 1e308)) "%.17g" else format, x[inexact])
  }
  text
}

# Whether a `spread` among numbers of some `size` is only what arithmetic leaves behind, as between
# 0.3 and 0.1 + 0.2.
is_rounding <- function(spread, size) {
  is.finite(spread) & is.finite(size) & spread <= 1e-14 * abs(size)
}

# Whether some numbers are all one but for rounding.
are_one_number <- function(x) length(x) > 0 && is_rounding(max(x) - min(x), x[[1]])
