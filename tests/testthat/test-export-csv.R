data <- export_table()
card <- export_card(data)
rows <- card_test_rows(card)

test_that("the CSV files alone reproduce the expected scores, and hold no formula", {
  path <- file.path(withr::local_tempdir(), "card.csv")
  write_card(card, path)
  read <- function(path) {
    # Doubled quotes mark an empty text, which read.csv() would take for missing.
    text <- gsub("(?<=,)\"\"(?=[,\n])", "\"'\"", readChar(path, 1e7, useBytes = TRUE), perl = TRUE)
    Encoding(text) <- "UTF-8"
    table <- utils::read.csv(text = substring(text, 2), na.strings = "", check.names = FALSE)
    is_text <- vapply(table, is.character, TRUE)
    expect_false(any(grepl("^[-=+@]", unlist(table[is_text]))))
    table[is_text] <- lapply(table[is_text], sub, pattern = "^'", replacement = "")
    table
  }
  cases <- read(path)
  tests <- read(sub(".csv", "-tests.csv", path, fixed = TRUE))
  points <- lapply(split(cases[-1, ], cases$column[-1]), function(cases) {
    vapply(tests[[cases$input[[1]]]], function(x) {
      holds <- ifelse(is.na(x), "missing", "other") == cases$condition
      if (!is.na(x) && is.numeric(x)) {
        holds <- (x > cases$lower | x == cases$upper) & x <= cases$upper
      }
      if (!is.na(x) && !is.numeric(x)) holds <- holds | cases$level == x
      cases$points[which(holds)[[1]]]
    }, cases$points[[1]], USE.NAMES = FALSE)
  })
  expect_equal(cases$points[[1]] + Reduce(`+`, points), rows$expected_score)
  expect_equal(tests$expected_probability, rows$expected_probability)
})
