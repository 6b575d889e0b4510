check_file <- function(path, arg = rlang::caller_arg(path)) {
  check_string(path, arg)
  if (!utils::file_test("-f", path)) {
    stop_prepline("file", c("There is no file {.file {path}}.", i = "Check the path."))
  }
}

# Calls write(temporary) and then renames the result, so that `path` is never half written.
write_atomically <- function(path, write) {
  temporary <- tempfile(".prepline", dirname(path))
  on.exit(unlink(temporary))
  attempt <- function() {
    write(temporary)
    file.rename(temporary, path)
  }
  result <- tryCatch(attempt(), warning = identity, error = identity)
  if (!isTRUE(result)) {
    stop_prepline("file", parent = result, c(
      "Could not write {.file {path}}.",
      i = "Check that its folder exists, can be written to, and has room."
    ))
  }
}

write_text <- function(lines, path) {
  force(lines)
  write_atomically(path, function(file) writeLines(enc2utf8(lines), file, useBytes = TRUE))
}
