data <- hostile_table(4000)
data$y <- ifelse(data$owner %in% TRUE & data$age > 50, 1, data$y)
card <- fit_scorecard(
  stats::reformulate(encodeString(names(data)[1:8], quote = "`"), "y"), data,
  impute_missing(age), merge_rare(5), bin_woe(special = list(age = 30))
)
rows <- card_test_rows(card)

test_that("the test rows reach every bin and both sides of every cut", {
  bins <- monitor(card, rows)$bins
  expect_identical(bins$n[bins$training_share > 0 & bins$n == 0], double())
  for (op in Filter(function(op) op$type == "cut", card$recipe$program$ops)) {
    values <- sort(unique(rows[[op$input]]))
    expect_equal(values[match(op$cuts, values) + 1], op$cuts, tolerance = 1e-15)
  }
  expect_true(all(c(hostile_levels, NA) %in% rows[[names(data)[[5]]]]))
  expect_type(rows$owner, "logical")
})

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

test_that("the PMML is well-formed and keeps names and levels as text", {
  skip_if_not_installed("xml2")
  path <- withr::local_tempfile()
  write_pmml(card, path)
  document <- xml2::xml_ns_strip(xml2::read_xml(path))
  values <- function(xpath) xml2::xml_text(xml2::xml_find_all(document, xpath))
  expect_identical(values("//Characteristic/@name"), card$recipe$outputs)
  expect_true(all(hostile_levels %in% values("//SimplePredicate/@value")))
})

test_that("PMML4S gives the same points and reasons", {
  python <- Sys.getenv("PREPLINE_PYPMML")
  skip_if(python == "", "no Python with pypmml was named")
  files <- file.path(withr::local_tempdir(), c("card.pmml", "rows.json", "scores.json"))
  write_pmml(card, files[[1]])
  new <- rbind(rows[names(card$recipe$program$inputs)], data[1:200, names(card$recipe$program$inputs)])
  # Numbers go as text, since jsonlite may round them.
  in_full <- function(x) replace(sprintf("%.17g", x), is.na(x), NA)
  jsonlite::write_json(rapply(new, in_full, "numeric", how = "replace"), files[[2]])
  expect_identical(system2(python, shQuote(c(test_path("fixtures", "score_pmml.py"), files))), 0L)
  theirs <- jsonlite::read_json(files[[3]], simplifyVector = TRUE)
  expect_equal(theirs$score, suppressMessages(predict(card, new, "points")))
  ours <- suppressMessages(predict(card, new, "reasons"))
  lost <- t(best_points(card) - t(suppressMessages(predict(card, new, "terms"))))
  cost <- function(reason) lost[cbind(seq_len(nrow(new)), match(reason, colnames(lost)))]
  has_reason <- !is.na(ours$reason_1)
  expect_equal(cost(theirs$reason_1)[has_reason], cost(ours$reason_1)[has_reason])
})

test_that("bins of rescaled values are refused by step", {
  scaled <- fit_scorecard(y ~ age, portfolio(), scale_columns())
  expect_refusal(write_pmml(scaled, tempfile()), "dialect", "scale_columns")
})
