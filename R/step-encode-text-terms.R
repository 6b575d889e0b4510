# Which columns are free text, and which of their terms count.

# Those of some categories, in memory, whose values are several words and mostly differ.
free_text_columns <- function(source, columns) {
  weights <- source$design$weights$values
  is_free <- vapply(source_rows(source, columns), function(x) {
    if (!is.null(weights)) x <- x[weights > 0]
    counts <- tabulate(first_copies(list(x), length(x)))
    firsts <- which(counts > 0)
    counts <- counts[firsts]
    texts <- as.character(x[firsts])
    is_given <- !is.na(texts) & nzchar(texts)
    counts <- counts[is_given]
    # One stock phrase, such as "no comment", may fill most rows.
    length(counts) >= 3 && length(counts) - 1 > (sum(counts) - max(counts)) / 2 &&
      reads_as_prose(texts[is_given])
  }, TRUE)
  columns[is_free]
}

reads_as_prose <- function(texts) {
  texts <- texts[unique(round(seq(1, length(texts), length.out = 300)))]
  texts <- stringi::stri_sub(valid_text(enc2utf8(texts)), 1, 300)
  pieces <- unlist(stringi::stri_split_charclass(texts, "\\p{WHITE_SPACE}", omit_empty = TRUE))
  pieces <- pieces[stringi::stri_detect_charclass(pieces, "[\\p{L}\\p{Nd}]")]
  word <- "^[\\p{P}\\p{S}]*(\\p{L}[\\p{L}\\p{M}\\p{P}\\p{S}]*|\\p{Ll}+\\d+\\p{P}*)$"
  words <- pieces[stringi::stri_detect_regex(pieces, word)]
  # In a date or a numbered label, a few words frame the digits that differ.
  is_framed <- length(unique(words)) < min(40, length(words) / 3) &&
    mean(stringi::stri_detect_regex(texts, "(?<![\\p{Ll}\\d])\\d")) > 0.9
  length(words) >= 3 * length(texts) && length(words) > length(pieces) / 2 && !is_framed
}

# A column's distinct texts, as `levels`; each row's place among them as `text`, 0 if it is missing;
# and for missing and then each level, its `weights` and the `rows` that those stand for.
text_corpus <- function(column, summary, source) {
  text <- match(as.character(source_rows(source, column)[[1]]), summary$levels, nomatch = 0L)
  weights <- c(missing_weight(summary), level_weights(summary))
  given <- source$design$weights
  rows <- if (given$is_sampling) tabulate(text[given$values > 0] + 1L, length(weights)) else weights
  list(
    column = column, levels = summary$levels, text = text, weights = weights, rows = as.double(rows)
  )
}

# The `op` that splits a corpus into terms, and a `table` of those, in the same order.
learn_vocabulary <- function(corpus, options) {
  op <- op_terms(
    corpus$column, options$tokens, options$ngrams,
    terms = NULL, factors = rep(1, options$buckets %||% 1), options$weighting == "presence"
  )
  counts <- if (is.null(options$buckets)) {
    commonest_terms(corpus, options)
  } else {
    n <- weigh_terms_cpp(corpus, op, thread_count())
    list(term = as.character(seq_along(n) - 1L), n = n)
  }
  idf <- 1 + log((1 + sum(corpus$weights)) / (1 + counts$n))
  if (is.null(options$buckets)) op$terms <- counts$term
  op$factors <- if (options$weighting == "tfidf") idf else rep(1, length(idf))
  term <- replace(counts$term, counts$term == "", NA)
  list(op = op, table = new_table(column = corpus$column, term = term, n = counts$n, idf = idf))
}

commonest_terms <- function(corpus, options) {
  is_score <- options$output == "score"
  counts <- count_terms_cpp(corpus, options, options$min_rows)
  # In SQL a text with no words splits into one empty word, but into no longer run.
  keeps_blank <- is_score && (options$tokens == "characters" || 1 %in% options$ngrams)
  stop_words <- stringi::stri_trim_both(spaced_words(enc2utf8(as.character(options$stop_words))))
  # "don't" stands for both of its words.
  if (max(options$ngrams) == 1) stop_words <- unlist(strsplit(stop_words, " ", fixed = TRUE))
  left_out <- c(setdiff(stop_words, ""), if (!keeps_blank) "")
  counts <- take_rows(counts, !counts$term %in% left_out)
  if (nrow(counts) == 0 && !options$optional) {
    warn_prepline("empty", column = corpus$column, c(
      "No term of {.var {corpus$column}} is in {options$min_rows} or more rows, so none is kept.",
      i = "Lower {.arg min_rows}, or try {.code tokens = \"characters\"}."
    ))
  }
  size <- options$max_terms %||% if (is_score) 5000 else 100
  kept <- utils::head(order(-counts$n, counts$term, method = "radix"), size)
  take_rows(counts, kept[order(counts$term[kept], method = "radix")])
}
