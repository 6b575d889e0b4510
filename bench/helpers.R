# What the benchmarks share. Each script runs from the repository's root.

source("tools/setup.R")
library(prepline)
options(prepline.threads = 2, width = 120)
data.table::setDTthreads(2)

shared <- function(...) file.path(Sys.getenv("PREPLINE_SHARED", "../shared"), ...)
source(shared("bench", "loans.R"))

quietly <- function(code) {
  utils::capture.output(result <- suppressMessages(code))
  result
}

# The median time of a job, in seconds. A job too quick for the clock runs `batch` times in a row.
median_seconds <- function(job, runs, batch = 1) {
  stats::median(replicate(runs, {
    gc()
    start <- Sys.time()
    for (i in seq_len(batch)) job()
    as.double(Sys.time() - start, units = "secs") / batch
  }))
}

# A pattern after the script's name runs only the jobs that match it.
compare <- function(job, ours, peer, theirs, batch = 1, runs = 9, peer_runs = 3) {
  if (!grepl(c(commandArgs(trailingOnly = TRUE), "")[[1]], job)) {
    return(invisible())
  }
  ours <- median_seconds(ours, runs, batch)
  theirs <- quietly(median_seconds(theirs, peer_runs, batch))
  cat(
    sprintf("%-44s %9.3g s  %-26s %9.3g s  %6.1f times\n", job, ours, peer, theirs, theirs / ours)
  )
}
