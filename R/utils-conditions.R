# Messages are cli templates. Users' text goes in only through `{}`, never by pasting.

stop_prepline <- function(class, message, ..., env = parent.frame()) {
  cli::cli_abort(
    message, ...,
    class = c(paste0("prepline_error_", class), "prepline_error"),
    call = user_call(), .envir = env
  )
}

warn_prepline <- function(class, message, ..., env = parent.frame()) {
  class <- c(paste0("prepline_warning_", class), "prepline_warning")
  cli::cli_warn(message, ..., class = class, .envir = env)
}

is_quiet <- function() isTRUE(getOption("prepline.quiet"))

inform_prepline <- function(class, message, ..., env = parent.frame()) {
  if (is_quiet()) {
    return(invisible())
  }
  class <- c(paste0("prepline_message_", class), "prepline_message")
  cli::cli_inform(message, ..., class = class, .envir = env)
}

# The frame of the innermost call that came into the package from outside it.
user_call <- function() {
  home <- topenv()
  frames <- sys.frames()
  parents <- sys.parents()
  public <- mget(
    c(getNamespaceExports(home), getNamespaceInfo(home, "S3methods")[, 3]),
    envir = home, inherits = TRUE
  )
  for (i in rev(seq_along(frames))) {
    from_outside <- parents[[i]] == 0 || !identical(topenv(frames[[parents[[i]]]]), home)
    if (from_outside && any(vapply(public, identical, TRUE, sys.function(i)))) {
      return(frames[[i]])
    }
  }
  NULL
}

stop_damaged <- function(problem) {
  problem <- iconv(problem, "UTF-8", "UTF-8", sub = "?")
  stop_prepline("damaged", problem = problem, c(
    "This fitted object is damaged: {problem}.",
    i = "Fit it again, or load an unchanged copy."
  ))
}

stop_past_limit <- function(column, size, limit, what, fix) {
  past <- which(size > limit)
  if (length(past) > 0) {
    column <- column[[past[[1]]]]
    stop_prepline("limit", column = column, c(
      "Column {.var {column}} has more than the limit of {format_count(limit)} {what}.",
      i = "{fix}"
    ))
  }
}
