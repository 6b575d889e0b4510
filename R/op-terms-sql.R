# In SQL a text's terms are an array with an entry for each: its position `k` and its value `v`. A
# dialect's `terms` has what that takes, mostly as templates:
#
#   compose    function(x, dialect) gives the text in Unicode's composed form
#   gap        function() gives `word_gap` in its own patterns, if they differ
#   split      an array of the parts between spaces
#   extend     an array's entries, each followed by that of a second array from some place on
#   find       the position of a word `w` among some, if there is a quicker way than CASE
#   bag        the array of terms, from one of words, the position of a word `w`, and the value,
#              which may use the term's `position` and `count`
#   element    one of some numbers, by its position from 1
#   sum        over the array of terms, of an expression of its entry `e`; 0 if it has none

terms_sql <- function(op, x, dialect) {
  forms <- dialect$terms
  words <- sprintf(forms$split, spaced_words_sql(x, dialect))
  extend <- function(runs, size) sprintf(forms$extend, runs, words, size)
  runs <- Reduce(extend, seq_len(max(op$ngrams))[-1], words, accumulate = TRUE)
  terms <- sql_text(op$terms, dialect)
  position <- if (is.null(forms$find)) {
    match_sql("w", terms, as.character(seq_along(terms)), "NULL")
  } else {
    sprintf(forms$find, toString(terms))
  }
  value <- c(element_sql(op$factors, forms$position, dialect), if (!op$is_presence) forms$count)
  all_runs <- sprintf("(%s)", paste(runs[op$ngrams], collapse = " || "))
  sprintf(forms$bag, all_runs, position, paste(value, collapse = " * "))
}

spaced_words_sql <- function(x, dialect) {
  text <- function(value) sql_text(value, dialect)
  x <- dialect$terms$compose(sprintf("COALESCE(%s, '')", x), dialect)
  x <- sprintf(dialect$recase, "LOWER", x)
  for (k in seq_along(lower_case_twins$from)) {
    twins <- text(c(lower_case_twins$from[[k]], lower_case_twins$to[[k]]))
    x <- sprintf("REPLACE(%s, %s)", x, toString(twins))
  }
  gap <- if (is.null(dialect$terms$gap)) word_gap else dialect$terms$gap()
  sprintf("TRIM(%s)", sprintf(dialect$replace, x, text(gap), "' '"))
}

element_sql <- function(numbers, position, dialect) {
  sprintf(dialect$terms$element, toString(sql_number(numbers, dialect)), position)
}

terms_sum_sql <- function(x, value, is_unit, dialect) {
  total <- function(value) sprintf(dialect$terms$sum, x, value)
  if (!is_unit) {
    return(total(value))
  }
  sprintf("COALESCE(%s / NULLIF(SQRT(%s), 0), 0)", total(value), total("e.v * e.v"))
}
