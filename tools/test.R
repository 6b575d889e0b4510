# Installs prepline and runs its tests: Rscript tools/test.R [pattern of test files]

source("tools/setup.R")
install_prepline(c(
  "bit64", "callr", "caret", "DBI", "dbplyr", "dplyr", "Matrix", "modeldata", "openxlsx", "readxl",
  "RSQLite", "scorecard", "testthat", "tibble", "withr", "xml2"
))

# One line: why tests were skipped, commonest reason first, and how to run them.
describe_skips <- function(tests) {
  reasons <- vapply(tests, function(expectations) {
    skip <- Find(function(x) inherits(x, "expectation_skip"), expectations)
    gsub("^Reason: |[{}]|[.]$", "", gsub("\\s+", " ", conditionMessage(skip)))
  }, "")
  counts <- sort(table(reasons), decreasing = TRUE)
  paste0(
    "Skipped because ", toString(sprintf("%s (%d)", names(counts), counts)),
    ". To run these: .ci/with-services Rscript tools/test.R",
    if (any(grepl("shared data", reasons))) ", with PREPLINE_SHARED set to the data's folder"
  )
}

shared <- normalizePath(Sys.getenv("PREPLINE_SHARED", "../shared"), mustWork = FALSE)
Sys.setenv(NOT_CRAN = "true", PREPLINE_SHARED = shared)
pattern <- commandArgs(trailingOnly = TRUE)
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  filter = if (length(pattern) > 0) pattern[[1]],
  package = "prepline", load_package = "installed", reporter = "check", stop_on_failure = FALSE
))

failed <- results$failed > 0 | results$error | results$warning > 0
skipped <- results$skipped & !failed
if (any(results$warning > 0)) cat("Warned:", results$test[results$warning > 0], sep = "\n  ")
if (any(skipped)) cat("\n", describe_skips(results$result[skipped]), sep = "")
cat(sprintf("\n%d passed, %d failed", sum(!failed & !skipped), sum(failed)))
cat(if (any(skipped)) sprintf(", %d skipped", sum(skipped)), "\n", sep = "")
quit(status = as.integer(any(failed)))
