# A function to call with the count done so far. A bar appears once the job has taken a second, and
# goes when the calling function ends; quick jobs never pay for one.
progress_bar <- function(name, total, frame = parent.frame()) {
  force(frame)
  started <- proc.time()[["elapsed"]]
  bar <- NULL
  function(done) {
    if (is.null(bar) && done < total && proc.time()[["elapsed"]] - started >= 1) {
      bar <<- cli::cli_progress_bar(name, total = total, current = FALSE, .envir = frame)
    }
    if (!is.null(bar)) cli::cli_progress_update(id = bar, set = done, force = TRUE, .envir = frame)
  }
}
