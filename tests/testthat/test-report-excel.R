test_that("a workbook has the report's sections and figures, and names stay text", {
  skip_on_cran()
  skip_if_not_installed("openxlsx")
  data <- portfolio(1500)[c("age", "job", "y")]
  data$job[data$job == "driver"] <- "=1+1"
  names(data)[[1]] <- "@SUM(A1)<b>"
  parts <- split_data(data)
  card <- fit_scorecard(y ~ ., parts$train, force = "job")
  folder <- withr::local_tempdir()
  path <- write_report(card, file.path(folder, "pack.xlsx"), parts, cross_validate = FALSE)
  sections <- report_sections(card, parts, cross_validate = FALSE)
  expect_identical(openxlsx::getSheetNames(path), names(sections))
  read_table <- function(sheet) {
    table <- first_table(sections[[sheet]])
    cells <- openxlsx::read.xlsx(path, sheet, colNames = FALSE, skipEmptyRows = FALSE)
    top <- match(names(table)[[1]], cells[[1]])
    openxlsx::read.xlsx(path, sheet, rows = top + 0:nrow(table))
  }
  expect_equal(read_table("Verdicts"), first_table(sections$Verdicts), ignore_attr = TRUE)
  points <- read_table("Card")
  expect_identical(points[c("column", "points")], tidy(card)[c("column", "points")])
  expect_match(points$bin, "=1+1", fixed = TRUE, all = FALSE)
  sheets <- grep("sheet\\d+.xml$", utils::unzip(path, exdir = folder), value = TRUE)
  expect_false(any(grepl("<f[ >]", unlist(lapply(sheets, readLines, warn = FALSE)))))
})
