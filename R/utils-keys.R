# Keys that two tables spell differently. A key is text, with \x1f between its columns' parts.

split_key <- function(keys, n_parts) {
  if (n_parts == 1) {
    return(list(keys))
  }
  parts <- stringi::stri_split_fixed(keys, "\x1f", n = n_parts, simplify = TRUE)
  lapply(seq_len(n_parts), function(k) parts[, k])
}

pasted_key <- function(parts) do.call(paste, c(parts, sep = "\x1f"))

key_text <- function(labels, sep = ", ") {
  if (!is.character(labels)) labels <- as.character(labels)
  holds <- function(mark) grepl(mark, labels, fixed = TRUE, useBytes = TRUE)
  at <- which(holds("\x1e") | holds("\x1f"))
  text <- gsub("\x1f", sep, gsub("\x1e", "(missing)", labels[at], fixed = TRUE), fixed = TRUE)
  replace(labels, at, text)
}

# Text from which each number can be had back exactly.
number_labels <- function(x) {
  if (is_wide(x)) {
    return(as.character(x))
  }
  x <- as.double(x)
  labels <- format_number(x)
  is_rounded <- which(as.double(labels[!is.na(x)]) != x[!is.na(x)])
  labels[!is.na(x)][is_rounded] <- sprintf("%.17g", x[!is.na(x)][is_rounded])
  is_long <- which(abs(x) >= 1e15 & abs(x) < 2^63 & x == round(x))
  labels[is_long] <- sprintf("%.0f", x[is_long])
  replace(labels, is.na(x), NA)
}

# Text without its padding, and any number in it as number_labels() spells that.
number_spelling <- function(text) {
  text <- stringi::stri_trim_both(text)
  # Whole numbers stay text, since they may have more digits than a double.
  text <- sub("^(?:[+]|(-))?0*([0-9]+)(?:[.]0*)?$", "\\1\\2", text, perl = TRUE)
  # An exponent needs its sign: 12E3 is more often a code than a number.
  others <- grep("^[+-]?([0-9]*[.][0-9]+|[0-9]+[.]?[0-9]*[eE][+-][0-9]+)$", text, perl = TRUE)
  replace(text, others, number_labels(as.double(text[others])))
}

# The keys with the parts that are `is_number` spelled as numbers.
respelled_keys <- function(keys, is_number) {
  parts <- split_key(keys, length(is_number))
  pasted_key(replace(parts, is_number, lapply(parts[is_number], number_spelling)))
}

loose_keys <- function(keys, n_parts) {
  stringi::stri_trans_tolower(respelled_keys(keys, rep(TRUE, n_parts)), "en")
}

# Each key's position among the `known`, or NA. `columns` are the rows' own, which the keys came
# from. A number has no spelling, so it matches any of its own. Text that differs from a known key
# only in spelling may or may not be that key, and is refused.
match_spelled <- function(keys, known, columns) {
  at <- match(keys, known)
  is_number <- vapply(columns, is.numeric, TRUE)
  if (any(vapply(columns, is_rounded_key, TRUE))) check_fits_doubles(known, names(columns))
  if (anyNA(at) && any(is_number)) {
    spelled <- respelled_keys(known, is_number)
    spelled[spelled %in% spelled[duplicated(spelled)]] <- NA
    at[is.na(at)] <- match(keys[is.na(at)], spelled)
  }
  check_spelling(keys[is.na(at)], known, names(columns))
  at
}

# Stops if one of the `keys` is one of the `others` in another spelling.
check_spelling <- function(keys, others, column) {
  if (length(keys) == 0 || length(others) == 0) {
    return(invisible())
  }
  twins <- others[match(loose_keys(keys, length(column)), loose_keys(others, length(column)))]
  # In generated keys such as "aXb3", a letter's case is part of the key.
  is_generated <- function(x) stringi::stri_detect_regex(x, "\\p{Ll}\\d*\\p{Lu}")
  at <- which(!is.na(twins))
  is_same_case <- stringi::stri_trim_both(keys[at]) == stringi::stri_trim_both(twins[at])
  at <- at[is_same_case | !(is_generated(keys[at]) & is_generated(twins[at]))]
  if (length(at) > 0) stop_key_spelling(keys[[at[[1]]]], twins[[at[[1]]]], column)
}

stop_key_spelling <- function(key, twin, column) {
  # Quoted here, since cli would squeeze the padding.
  spellings <- gsub(" ", "\u00a0", encodeString(key_text(c(key, twin)), quote = "\""))
  stop_prepline("spelling", column = column, keys = key_text(c(key, twin)), c(
    "The key {.var {column}} is spelled both {spellings[[1]]} and {spellings[[2]]}, which do not
     match.",
    i = "Spell it alike in every table. If these are different keys, give one another name."
  ))
}

is_rounded_key <- function(x) is.double(x) && !is.object(x) && has_wide_values(x)

# Keys that are to be matched with doubles must not have more digits than those.
check_fits_doubles <- function(keys, column) {
  parts <- unlist(split_key(keys, length(column)))
  long <- grep("^-?[1-9][0-9]{15,18}$", parts, value = TRUE, perl = TRUE)
  if (any(sprintf("%.0f", as.double(long)) != long)) stop_rounded_key(column)
}

stop_rounded_key <- function(column) {
  stop_prepline("type", column = column, c(
    "The key {.var {column}} is a double in one table, and so has lost its last digits.",
    i = "Load it as text or as {.cls integer64} in every table."
  ))
}
