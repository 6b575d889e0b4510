# Free text: 100,000 notes of 30 words, drawn from 20,000 by Zipf's law.

delayedAssign("data", local({
  spell <- function(i) paste(sample(letters, 3 + i %% 6, TRUE), collapse = "")
  words <- unique(vapply(seq_len(20000), spell, ""))
  drawn <- matrix(sample(words, 3e6, TRUE, 1 / seq_along(words)), ncol = 30)
  data.frame(note = do.call(paste, as.data.frame(drawn)))
}))

by_hand <- function() {
  words <- stringi::stri_extract_all_regex(stringi::stri_trans_tolower(data$note), "[\\p{L}\\d]+")
  all <- unlist(words)
  terms <- unique(all)
  counts <- Matrix::sparseMatrix(rep(seq_along(words), lengths(words)), match(all, terms), x = 1)
  n <- diff(counts@p)
  kept <- order(-n, terms, method = "radix")[seq_len(2000)]
  x <- counts[, kept] %*% Matrix::Diagonal(x = 1 + log((1 + nrow(data)) / (1 + n[kept])))
  Matrix::Diagonal(x = 1 / sqrt(Matrix::rowSums(x^2))) %*% x
}
compare(
  "words", "fit and apply encode_text(), sparse TF-IDF",
  function() predict(fit_recipe(~., data, encode_text(max_terms = 2000)), data, as = "sparse"),
  copy_floor(data),
  peer("stringi and Matrix", by_hand, function(ours, theirs) {
    max(abs(ours - theirs)) < 1e-12
  }, target = 1)
)
