# Notes of six words from 40, in which "late" and "paid" tell of the outcome if `effect` is not 0.
notes_table <- function(n = 400, effect = 2, seed = 1) {
  withr::local_seed(seed)
  words <- c("late", "paid", paste0(rep(c("ba", "ko"), each = 19), letters[1:19]))
  note <- replicate(n, paste(sample(words, 6, TRUE, 1 / sqrt(1:40)), collapse = " "))
  link <- effect * (grepl("late", note) - grepl("paid", note))
  data.frame(note = note, x = rnorm(n), y = rbinom(n, 1, plogis(link)))
}

# Counts of some terms in texts whose words have one space between them.
counts_by_hand <- function(texts, terms) {
  words <- strsplit(texts, " ", fixed = TRUE)
  vapply(
    terms, function(term) vapply(words, function(x) sum(x %in% term), 0), double(length(texts))
  )
}

tfidf_by_hand <- function(texts, terms, training = texts) {
  n <- colSums(counts_by_hand(training, terms) > 0)
  x <- sweep(counts_by_hand(texts, terms), 2, log((length(training) + 1) / (n + 1)) + 1, "*")
  unname(x / pmax(sqrt(rowSums(x^2)), 1e-300))
}
