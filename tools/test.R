# Installs prepline and runs its tests: Rscript tools/test.R [pattern of test files]

source("tools/setup.R")
install_prepline(c(
  "bit64", "callr", "caret", "Matrix", "modeldata", "openxlsx", "readxl", "scorecard",
  "testthat", "tibble", "withr", "xml2"
))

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
cat(sprintf("\n%d passed, %d failed", sum(!failed & !skipped), sum(failed)))
cat(if (any(skipped)) sprintf(", %d skipped", sum(skipped)), "\n", sep = "")
quit(status = as.integer(any(failed)))
