# Regenerates what is derived from the sources: Rscript tools/document.R

list_objects <- function() {
  sources <- sort(list.files("src", "\\.cpp$", recursive = TRUE), method = "radix")
  lines <- readLines("src/Makevars")
  lines <- c(
    lines[seq_len(grep("^OBJECTS", lines) - 1)],
    paste(c("OBJECTS =", sub("cpp$", "o", sources)), collapse = " \\\n  ")
  )
  writeLines(lines, "src/Makevars")
}

Rcpp::compileAttributes()
list_objects()
# The manual fits some steps, so the package must be compiled.
pkgbuild::compile_dll(debug = FALSE, quiet = TRUE)
roxygen2::roxygenise()
