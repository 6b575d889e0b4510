terms_of <- function(text, ...) {
  step <- encode_text(note, min_rows = 1, ...)
  sort_bytes(tidy(fit_recipe(~note, data.frame(note = text), step), 1)$term)
}

test_that("words are the same in any case, Unicode form, encoding and locale", {
  latin <- iconv("CAF\u00c9", "UTF-8", "latin1")
  texts <- c("Caf\u00e9\u00a0no_2", "cafe\u0301\u2014NO\u2764\ufe0f2", latin, "No, 2!")
  expect_identical(terms_of(texts), c("2", "caf\u00e9", "no"))
  withr::local_locale(c(LC_CTYPE = "C"))
  expect_identical(terms_of(texts), c("2", "caf\u00e9", "no"))
  expect_identical(terms_of("\u0130Z iz \u039f\u03a3 \u03bf\u03c2"), c("iz", "\u03bf\u03c3"))
  hindi <- "\u0939\u093f\u0902\u0926\u0940"
  expect_identical(terms_of(hindi), hindi)
})

test_that("runs are of whole words or whole characters", {
  expect_identical(terms_of("a, b  c", ngrams = 2:4), c("a b", "a b c", "b c"))
  expect_identical(
    terms_of("\u042fb, c", tokens = "characters", ngrams = 3),
    c(" c ", " \u044fb", "b c", "\u044fb ")
  )
})

test_that("a bucket follows from the published FNV-1a hash", {
  data <- data.frame(note = c("a", "Foobar foobar", NA))
  rec <- fit_recipe(~note, data, encode_text(note, buckets = 100, weighting = "count"))
  bucket <- function(high, low) sum(bitwXor(high, low) * c(65536, 1)) %% 100 + 1
  expected <- matrix(0, 3, 100)
  expected[1, bucket(c(0xaf63, 0xdc4c), c(0x8601, 0xec8c))] <- 1
  expected[2, bucket(c(0x8594, 0x4171), c(0xf739, 0x67e8))] <- 2
  expect_identical(unname(predict(rec, data, as = "matrix")), expected)
})

test_that("bytes that are not UTF-8 stop a fit, and part words in new rows", {
  broken <- data.frame(note = "late\xffpaid")
  Encoding(broken$note) <- "UTF-8"
  expect_refusal(fit_recipe(~note, broken, encode_text(note)), "encoding")
  rec <- fit_recipe(~note, notes_table(30), encode_text())
  expect_identical(predict(rec, broken), predict(rec, data.frame(note = "late paid")))
})

test_that("operations that do not fit together are refused", {
  split <- op_terms("note", "words", 1L, c("a", "b"), c(1, 1), FALSE)
  first <- op_term("note", "z", 1L, TRUE)
  for (ops in list(
    list(first), list(split, op_term("note", "z", 3L, TRUE)),
    list(split, op_term_score("note", "z", c(0, 1), NULL, TRUE)),
    list(replace(split, "factors", 1), first), list(replace(split, "ngrams", 0L), first)
  )) {
    expect_refusal(run_column(list(note = "a b"), ops, "z"), "damaged")
  }
})
