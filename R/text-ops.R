# What each `action` of a text operation does. C++ calls apply_text_op() on a column's distinct
# strings, and R/sql-text.R has the SQL forms.

blank_characters <- " \t\n\r\u00a0"

measuring_actions <- c("length", "count", "position")

apply_text_op <- function(op, x) {
  invalid <- which(!validUTF8(x))
  x[invalid] <- iconv(x[invalid], "UTF-8", "UTF-8", sub = "\ufffd")
  result <- switch(op$action,
    trim = trim_text(x),
    lower = lower_text(x),
    upper = stringi::stri_trans_toupper(x, "en"),
    replace = stringi::stri_replace_all_regex(x, op$pattern, gsub("([\\\\$])", "\\\\\\1", op$with)),
    extract = stringi::stri_extract_first_regex(x, op$pattern),
    latin = stringi::stri_replace_all_fixed(x, names(to_latin), to_latin, vectorize_all = FALSE),
    recode = ifelse(x %in% op$keys, op$values[match(x, op$keys)], if (op$keeps_others) x else NA),
    respell = respell(x, op),
    hash = hash_buckets(x, op$buckets),
    length = nchar(x),
    count = Reduce(`+`, lapply(op$symbols, stringi::stri_count_fixed, str = x)),
    position = or_else(stringi::stri_locate_first_fixed(x, op$symbols)[, 1], 0) - 1,
    initial = replace(substr(x, 1, 1), x == "", NA),
    number = parse_numbers(x, op$mark),
    date = parse_times(x, op$order) / if (op$has_time) 1 else 86400
  )
  gives_numbers <- op$action %in% c("number", "date", measuring_actions)
  as.vector(result, if (gives_numbers) "double" else "character")
}

# Blank text is missing.
trim_text <- function(x) {
  x <- stringi::stri_trim_both(
    x, paste0("[^", stringi::stri_escape_unicode(sub(" ", "", blank_characters)), "\\u0020]")
  )
  replace(x, which(x == ""), NA)
}

lower_text <- function(x) stringi::stri_trans_tolower(x, "en")

# Spaces and signs stay, since they tell "Zone 2" and "Premium+" from "Zone" and "Premium".
letters_only <- function(x) stringi::stri_replace_all_regex(lower_text(x), "[^\\p{L} +\\-]", "")

# Russian letters in alphabetical order, then yo.
to_latin <- local({
  latin <- c(
    "a", "b", "v", "g", "d", "e", "zh", "z", "i", "j", "k", "l", "m", "n", "o", "p", "r", "s", "t",
    "u", "f", "h", "ts", "ch", "sh", "sch", "'", "y", "'", "e", "ju", "ja", "e"
  )
  capital <- paste0(
    chartr(paste(letters, collapse = ""), paste(LETTERS, collapse = ""), substr(latin, 1, 1)),
    substring(latin, 2)
  )
  stats::setNames(c(latin, capital), intToUtf8(c(0x430:0x44f, 0x451, 0x410:0x42f, 0x401), TRUE))
})

# The MD5 of each text, as a big-endian number, modulo the number of buckets.
hash_buckets <- function(x, buckets) {
  digest <- cli::hash_md5(x)
  bucket <- double(length(x))
  digits <- function(first) strtoi(substr(digest, first, first + 3), 16)
  for (first in seq(1, 32, by = 8)) {
    bucket <- ((bucket * 65536 + digits(first)) * 65536 + digits(first + 4)) %% buckets
  }
  as.character(as.integer(bucket))
}
