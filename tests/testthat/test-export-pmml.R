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
  cards <- formula_cards(formula_table())
  codes <- data.frame(column = c("age", "debt"), code = "<7>", text = "Low & \"late\" {x}")
  cards[-1] <- suppressMessages(lapply(cards[-1], set_reasons, codes, "average"))
  cards <- c(list(card), cards)
  more <- c(list(data[1:200, ]), rep(list(formula_table(30, seed = 2)), 3))
  folder <- withr::local_tempdir()
  files <- outer(c("card.pmml", "rows.json", "scores.json"), seq_along(cards), function(name, i) {
    file.path(folder, paste0(i, name))
  })
  # Numbers go as text, since jsonlite may round them.
  in_full <- function(x) replace(sprintf("%.17g", x), is.na(x), NA)
  tables <- Map(function(card, more, i) {
    inputs <- names(card$recipe$program$inputs)
    new <- rbind(card_test_rows(card)[inputs], more[inputs])
    write_pmml(card, files[[1, i]])
    jsonlite::write_json(rapply(new, in_full, "numeric", how = "replace"), files[[2, i]])
    new
  }, cards, more, seq_along(cards))
  expect_identical(system2(python, shQuote(c(test_path("fixtures", "score_pmml.py"), files))), 0L)
  for (i in seq_along(cards)) {
    theirs <- jsonlite::read_json(files[[3, i]])
    field <- function(name) unlist(lapply(theirs, function(row) row[[name]] %||% NA))
    expect_equal(field("score"), quietly_scored(cards[[i]], tables[[i]]))
    ours <- quietly_scored(cards[[i]], tables[[i]], "reasons")
    for (name in names(ours)) expect_identical(as.character(field(name)), ours[[name]])
  }
})

test_that("bins of rescaled values are refused by step", {
  scaled <- fit_scorecard(y ~ age, portfolio(), scale_columns())
  expect_refusal(write_pmml(scaled, tempfile()), "dialect", "scale_columns")
})
