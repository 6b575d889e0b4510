# A function to call with the count done so far. A bar appears once the job has taken a second, or
# ten in a log, and goes when the calling function ends; quick jobs never pay for one.
progress_bar <- function(name, total, frame = parent.frame()) {
  force(frame)
  shown <- proc.time()[["elapsed"]]
  bar <- NULL
  function(done) {
    waited <- proc.time()[["elapsed"]] - shown
    if (waited < 0.2 || waited < if (!cli::is_dynamic_tty()) 10 else as.double(is.null(bar))) {
      return(invisible())
    }
    shown <<- shown + waited
    if (is_quiet()) {
      return(invisible())
    }
    bar <<- bar %||% cli::cli_progress_bar(
      format = paste(name, "{cli::pb_bar} {cli::pb_percent}"),
      total = total, current = FALSE, auto_terminate = FALSE, .envir = frame
    )
    cli::cli_progress_update(id = bar, set = done, force = TRUE, .envir = frame)
  }
}

# The C++ core calls this during a long job, and with a `share` of 1 at its end.
show_work <- function(seconds, share) {
  if (cli::is_dynamic_tty(stderr()) && !is_quiet()) {
    line <- if (share < 1) sprintf("Working for %.0f s, %.0f%% done", seconds, 100 * share) else ""
    cat(sprintf("\r%-40s\r", line), file = stderr())
  }
}
