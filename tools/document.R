# Regenerates what is derived from the sources: Rscript tools/document.R

source("tests/testthat/helper-layers.R")

list_objects <- function() {
  sources <- sort(list.files("src", "\\.cpp$", recursive = TRUE), method = "radix")
  lines <- readLines("src/Makevars")
  lines <- c(
    lines[seq_len(grep("^OBJECTS", lines) - 1)],
    paste(c("OBJECTS =", sub("cpp$", "o", sources)), collapse = " \\\n  ")
  )
  writeLines(lines, "src/Makevars")
}

# R loads the files layer by layer, and step-bin.R before step-bin-woe.R.
collate_files <- function() {
  files <- list.files("R")
  files <- files[order(layer_of(files), sub("[.]R$", "", files), method = "radix")]
  lines <- readLines("DESCRIPTION")
  lines <- lines[seq_len(c(grep("^Collate:", lines) - 1, length(lines))[[1]])]
  writeLines(c(lines, "Collate:", sprintf("    '%s'", files)), "DESCRIPTION")
}

Rcpp::compileAttributes()
list_objects()
collate_files()
pkgbuild::compile_dll(debug = FALSE, quiet = TRUE)
roxygen2::roxygenise()
