data <- export_table()
card <- export_card(data)
rows <- card_test_rows(card)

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
  inputs <- names(card$recipe$program$inputs)
  new <- rbind(rows[inputs], data[1:200, inputs])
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
