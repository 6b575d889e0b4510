# Runs a release's examples and vignettes on the installed prepline: Rscript tools/check-released.R

released <- "f60fd63"

source("tools/setup.R")
install_missing(c("callr", "knitr", "modeldata"))
message("Checking the prepline in ", find.package("prepline"))

folder <- tempfile()
archive <- tempfile(fileext = ".tar")
if (system2("git", c("archive", "-o", shQuote(archive), released, "man", "vignettes")) != 0) {
  stop("Commit ", released, " is not in this clone.", call. = FALSE)
}
utils::untar(archive, exdir = folder)

# These two run in other processes. They give each file's error message, or "" if it had none.

run_examples <- function(files) {
  library(prepline)
  grDevices::pdf(NULL)
  vapply(files, function(file) {
    script <- tempfile(fileext = ".R")
    tools::Rd2ex(file, script, commentDonttest = FALSE)
    set.seed(1)
    tryCatch(
      {
        source(script, local = new.env(), print.eval = TRUE, encoding = "UTF-8")
        ""
      },
      error = conditionMessage
    )
  }, "")
}

# Knitting, unlike purling, obeys each chunk's `eval`, and also prints and draws the results.
run_vignette <- function(file) {
  knitr::opts_chunk$set(error = FALSE)
  tryCatch(
    {
      knitr::knit(file, quiet = TRUE, envir = globalenv())
      ""
    },
    error = conditionMessage
  )
}

in_new_process <- function(run, files) callr::r(run, list(files), wd = folder)

has_examples <- function(file) any(startsWith(readLines(file), "\\examples{"))
pages <- Filter(has_examples, list.files(file.path(folder, "man"), "[.]Rd$", full.names = TRUE))
vignettes <- list.files(file.path(folder, "vignettes"), "[.]Rmd$", full.names = TRUE)
stopifnot(length(pages) > 0, length(vignettes) > 0)

errors <- c(
  in_new_process(run_examples, pages), vapply(vignettes, in_new_process, "", run = run_vignette)
)
failed <- errors[nzchar(errors)]
writeLines(sprintf("%s: %s\n", basename(names(failed)), failed))

# Examples and chunks pass over what needs an absent package, so say which those are.
absent <- package_name(lacking(declared_packages("Suggests")))
if (length(absent) > 0) cat("Code that needs these was not run: ", toString(absent), "\n", sep = "")
cat(sprintf(
  "%d help pages and %d vignettes ran, %d failed\n",
  length(pages), length(vignettes), length(failed)
))
quit(status = as.integer(length(failed) > 0))
