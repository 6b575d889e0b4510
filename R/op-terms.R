# Free text as numbers. `terms` splits a text column, and the two other types read the result.

# The text, which now carries a value for each of its terms: the count, or 1 if `is_presence`, times
# the term's entry of `factors`. Without `terms`, they are hashed into a bucket for each factor.
op_terms <- function(input, tokens, ngrams, terms, factors, is_presence) {
  new_op(
    "terms", input, input, "text",
    tokens = tokens, ngrams = ngrams, terms = terms, factors = factors, is_presence = is_presence
  )
}

# One term's value. With `is_unit`, each text's values are first scaled to length 1.
op_term <- function(input, output, position, is_unit) {
  new_op("term", input, output, "number", position = position, is_unit = is_unit)
}

# An intercept plus each term's value times its weight. `fold_values` has such `coefficients` for
# each fold of the training rows.
op_term_score <- function(input, output, coefficients, fold_values, is_unit) {
  new_op(
    "term_score", input, output, "number",
    coefficients = coefficients, fold_values = fold_values, is_unit = is_unit
  )
}

longest_ngram <- 10

are_finite <- function(x) is.double(x) && length(x) > 0 && all(is.finite(x))

define_op("terms",
  takes = "category",
  gives = "text",
  fields = list(
    tokens = one_of("words", "characters"),
    ngrams = function(x) is.integer(x) && length(x) > 0 && all(x %in% seq_len(longest_ngram)),
    terms = optional(function(x) is_name_set(x) && identical(x, sort_bytes(x))),
    factors = function(x, op, context) {
      are_finite(x) && (is.null(op[["terms"]]) || length(x) == length(op$terms))
    },
    is_presence = rlang::is_bool
  ),
  sql = function(op, x, dialect, ...) terms_sql(op, x, dialect),
  sql_obstacle = function(op, dialect) {
    if (is.null(dialect$terms)) {
      "text cannot be split into words"
    } else if (is.null(op[["terms"]]) || op$tokens != "words") {
      "only words from a vocabulary can be counted; leave `tokens` and `buckets` out"
    }
  },
  is_costly = TRUE
)

define_op("term",
  takes = "category",
  fields = list(position = is_count(1), is_unit = rlang::is_bool),
  sql = function(op, x, dialect, ...) {
    value <- case_when(sprintf("e.k = %.0f", op$position), "e.v", sql_number(0, dialect))
    terms_sum_sql(x, value, op$is_unit, dialect)
  },
  is_costly = TRUE
)

define_op("term_score",
  takes = "category",
  fields = list(
    coefficients = are_finite, is_unit = rlang::is_bool,
    fold_values = function(x, op, context) {
      size <- length(op$coefficients) * context$step[["folds"]]$count
      is.null(x) || (are_finite(x) && isTRUE(length(x) == size))
    }
  ),
  sql = function(op, x, dialect, fold = NULL, ...) {
    score <- function(coefficients) {
      value <- paste("e.v *", element_sql(coefficients[-1], "e.k", dialect))
      total <- terms_sum_sql(x, value, op$is_unit, dialect)
      paste(sql_number(coefficients[[1]], dialect), "+", total)
    }
    if (is.null(fold)) {
      return(score(op$coefficients))
    }
    by_fold <- apply(matrix(op$fold_values, length(op$coefficients)), 2, score)
    search_sql(fold, seq_len(length(by_fold) - 1), by_fold)
  },
  cross_fitted = function(op) length(op$fold_values) > 0,
  is_costly = TRUE
)

# What lies between words, which are letters and digits with the marks that follow them.
word_gap <- "[^\\p{L}\\p{Nd}\\p{M}][^\\p{L}\\p{Nd}]*"

# Libraries lower a final sigma and a dotted I in two ways each; these are the forms that are kept.
lower_case_twins <- list(from = c("\u03c2", "i\u0307"), to = c("\u03c3", "i"))

# Text's words in lower case, with spaces between them. C++ calls this on text beyond ASCII.
spaced_words <- function(x) {
  x <- lower_text(stringi::stri_trans_nfc(valid_text(x)))
  x <- stringi::stri_replace_all_fixed(
    x, lower_case_twins$from, lower_case_twins$to,
    vectorize_all = FALSE
  )
  stringi::stri_replace_all_regex(x, word_gap, " ")
}
