skip_without_pandoc <- function() {
  skip_on_cran()
  skip_if_not_installed("xml2")
  skip_if_not_installed("rmarkdown")
  skip_if_not(rmarkdown::pandoc_available("2.0"))
}

test_that("the template gives the same tables as the report", {
  skip_without_pandoc()
  path <- file.path(withr::local_tempdir(), "report.Rmd")
  rmarkdown::draft(path, "report", package = "prepline", edit = FALSE)
  made <- new.env()
  page <- xml2::read_html(rmarkdown::render(path, envir = made, quiet = TRUE))
  expected <- read_report(made$fit, made$data)
  expect_identical(trimws(gsub("\\s+", " ", texts(page, "//td"))), texts(expected, "//td"))
  expect_length(xml2::xml_find_all(page, "//img"), length(xml2::xml_find_all(expected, "//img")))
})

test_that("fits print as tables in R Markdown, where names stay text", {
  skip_without_pandoc()
  data <- portfolio(1000)[-1]
  names(data)[[1]] <- name <- "a|b *c* <script> $d$ `e` @f"
  card <- fit_scorecard(y ~ ., data)
  objects <- list(
    card, card$recipe, summary(card), monitor(card, data), profile_data(data),
    on_worked(fit_calibrator),
    on_worked(confusion_table), cross_validate(y ~ ., data),
    search_plan(y ~ ., data, options = list(l1 = 0:1))
  )
  path <- withr::local_tempfile(
    fileext = ".Rmd", lines = sprintf("```{r, echo = FALSE}\nobjects[[%d]]\n```\n", 1:9)
  )
  page <- xml2::read_html(
    rmarkdown::render(
      path, rmarkdown::html_fragment(pandoc_args = c("-M", "title=Fits")), quiet = TRUE
    )
  )
  expect_gte(length(xml2::xml_find_all(page, "//table")), 11)
  expect_length(xml2::xml_find_all(page, "//pre | //script | //em"), 0)
  expect_gte(sum(gsub("\\s+", " ", texts(page, "//td")) == name), 3)
})
