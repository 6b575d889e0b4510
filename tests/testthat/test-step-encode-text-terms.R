test_that("with no columns named, only free text is taken", {
  withr::local_seed(1)
  note <- notes_table(200)$note
  at <- as.POSIXct("2024-01-01", "UTC") + runif(200, 0, 3e7)
  hex <- function() sprintf("%04x", sample(65535, 200))
  data <- data.frame(
    note = note, as_factor = factor(note), seldom = replace(note, 1:170, c(NA, "no comment")),
    russian = chartr("abko", "\u0430\u0431\u043a\u043e", note),
    id = sprintf("A%05d", 1:200), uuid = paste(hex(), hex(), hex(), sep = "-"),
    card = toupper(paste(hex(), hex(), hex(), hex())), stamp = format(at),
    written = format(at, "%A the %d of %B %Y at %H:%M UTC"), label = paste("Order for shop", 1:200),
    category = rep(note[1:20], 10), mail = paste0(gsub(" ", ".", note), "@example.org"),
    blank = NA_character_, flag = TRUE
  )
  expect_silent(rec <- fit_recipe(~., data, encode_text()))
  expect_identical(unique(tidy(rec, 1)$column), c("note", "as_factor", "seldom", "russian"))
  expect_identical(unique(tidy(fit_recipe(~., data, encode_text(category)), 1)$column), "category")
  expect_identical(predict(fit_recipe(~id, data, encode_text()), data), data["id"])
})

test_that("the vocabulary has the terms of most rows, within its limits", {
  data <- data.frame(note = c("b a a a", "The b c", "the b, don't", "c d", "don't"))
  terms <- function(...) tidy(fit_recipe(~note, data, encode_text(note, ...)), 1)
  expect_identical(terms()$term, c("b", "c", "don", "t", "the"))
  expect_identical(terms()$n, c(3, 2, 2, 2, 2))
  expect_identical(terms(max_terms = 2)$term, c("b", "c"))
  expect_identical(terms(stop_words = c("THE", "don't"))$term, c("b", "c"))
  expect_identical(terms(ngrams = 2)$output, c("note_don_t", "note_the_b"))
  expect_warning(none <- terms(min_rows = 4), "No term of `note`", class = "prepline_warning")
  expect_identical(nrow(none), 0L)
})

test_that("a heavy sampling weight does not make one row's word common", {
  data <- data.frame(note = c("a rare", "a", "a b", "b"))
  terms <- function(w) tidy(fit_recipe(~note, data, encode_text(note), weights = w), 1)$term
  expect_setequal(terms(sampling_weights(c(9, 1, 1, 1))), c("a", "b"))
  expect_setequal(terms(c(9, 1, 1, 0)), c("a", "rare"))
})
