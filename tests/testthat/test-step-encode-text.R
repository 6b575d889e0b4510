test_that("counts, presence and TF-IDF equal a direct calculation, dense and sparse", {
  data <- notes_table(60)
  data$note[1:2] <- c(NA, "")
  new <- rbind(notes_table(20, seed = 2), data[1:2, ])
  new$note[[1]] <- "never seen"
  for (weighting in c("count", "presence", "tfidf")) {
    rec <- fit_recipe(~note, data, encode_text(weighting = weighting, max_terms = 25))
    terms <- tidy(rec, 1)$term
    counts <- unname(counts_by_hand(new$note, terms))
    expected <- switch(weighting,
      count = counts,
      presence = sign(counts),
      tfidf = tfidf_by_hand(new$note, terms, data$note)
    )
    expect_named(predict(rec, new), paste0("note_", terms))
    expect_equal(unname(predict(rec, new, as = "matrix")), expected, tolerance = 1e-14)
    skip_if_not_installed("Matrix")
    sparse <- predict(rec, new, as = "sparse")
    expect_identical(as.matrix(sparse), predict(rec, new, as = "matrix"))
    expect_length(sparse@x, sum(counts > 0))
  }
})

test_that("a sparse result follows later steps, and keeps two texts apart", {
  skip_if_not_installed("Matrix")
  data <- transform(notes_table(50), memo = rev(note))
  rec <- fit_recipe(y ~ ., data, encode_text(), drop_columns(note_late), scale_columns(memo_paid))
  expect_identical(as.matrix(predict(rec, data, as = "sparse")), predict(rec, data, as = "matrix"))
})

test_that("a term's column never takes a name that is in use", {
  data <- transform(notes_table(50), Note_Late = 1)
  result <- predict(fit_recipe(y ~ ., data, encode_text(weighting = "count")), data)
  expect_identical(result$Note_Late, data$Note_Late)
  expect_identical(result$note_late_2, c(counts_by_hand(data$note, "late")))
})

test_that("an optional score does what it can without an outcome or in a database", {
  data <- notes_table(100)
  step <- encode_text(output = "score", ngrams = 1:2, optional = TRUE)
  rec <- fit_recipe(~note, data, step)
  expect_length(rec$outputs, 50)
  expect_draws(plot(rec))
  expect_named(predict(fit_recipe(y ~ note, data, step), data[0, 1:2]), "note")
  expect_refusal(fit_recipe(~note, data, encode_text(output = "score")), "outcome")
  lazy <- as_lazy(data, "sqlite")
  expect_identical(fit_recipe(y ~ ., lazy, step)$outputs, c("note", "x"))
  expect_refusal(fit_recipe(y ~ ., lazy, encode_text()), "dialect")
})

test_that("impossible options are refused", {
  bad <- list(
    output = "one", tokens = "lines", ngrams = 0, ngrams = 1.5, weighting = "log", max_terms = 0,
    min_rows = 0, stop_words = NA, buckets = 1e6, free_only = NA
  )
  for (i in seq_along(bad)) expect_refusal(do.call(encode_text, bad[i]), "argument", names(bad)[i])
  expect_refusal(encode_text(buckets = 8, stop_words = "a"), "argument", "no vocabulary")
  expect_refusal(fit_recipe(y ~ ., notes_table(20), encode_text(x)), "type")
})
