# Text functions that give the same result in every locale.

blank_characters <- " \t\n\r\u00a0"

# Blank text is missing.
trim_text <- function(x) {
  kept <- paste0("[^", stringi::stri_escape_unicode(sub(" ", "", blank_characters)), "\\u0020]")
  on_irregular(x, function(x) {
    x <- stringi::stri_trim_both(x, kept)
    replace(x, which(x == ""), NA)
  })
}

# `x` with a change that leaves trimmed ASCII text as it is.
on_irregular <- function(x, change) {
  x <- as.character(x)
  at <- irregular_texts_cpp(x)
  if (length(at) > 0) replace(x, at, change(x[at])) else x
}

invalid_texts <- function(x) {
  at <- irregular_texts_cpp(x)
  at[!validUTF8(x[at])]
}

# Bytes that are not UTF-8 become the replacement character.
valid_text <- function(x) {
  at <- invalid_texts(x)
  if (length(at) > 0) replace(x, at, iconv(x[at], "UTF-8", "UTF-8", sub = "\ufffd")) else x
}

# `with` is plain text.
replace_pattern <- function(x, pattern, with) {
  change <- function(x) {
    stringi::stri_replace_all_regex(x, pattern, gsub("([\\\\$])", "\\\\\\1", with))
  }
  if (all(charToRaw(pattern) > 127)) on_irregular(x, change) else change(x)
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

is_pattern <- function(x) {
  is_name(x) && nzchar(x) &&
    !inherits(try(stringi::stri_detect_regex("a", x), silent = TRUE), "try-error")
}

# A class of characters as ranges for a pattern's brackets, with each code point in a `format`.
character_ranges <- function(class, format) {
  points <- c(0x80:0xd7ff, 0xe000:0x2ffff, 0xe0000:0xe01ff)
  points <- points[stringi::stri_detect_charclass(intToUtf8(points, TRUE), class)]
  breaks <- diff(points) > 1
  ends <- lapply(list(c(TRUE, breaks), c(breaks, TRUE)), function(at) sprintf(format, points[at]))
  paste0(ends[[1]], "-", ends[[2]], collapse = "")
}
