check_file <- function(path, arg = rlang::caller_arg(path)) {
  check_string(path, arg)
  if (!utils::file_test("-f", path)) {
    stop_prepline("file", c("There is no file {.file {path}}.", i = "Check the path."))
  }
}

# Endings that promise a format. Any other, such as .txt, promises nothing.
format_endings <- c(
  "csv", "tsv", "xlsx", "xls", "xlsm", "xlsb", "ods", "json", "yaml", "yml", "xml", "pmml", "sql",
  "html", "htm", "md", "rmd", "pdf", "doc", "docx", "odt", "rtf", "pptx", "png", "jpg", "svg",
  "rds", "rda", "rdata", "parquet", "pq", "feather", "arrow", "sav", "dta", "sas7bdat", "xpt",
  "gz", "zip", "bz2", "xz", "zst", "7z", "rar", "tar", "tgz"
)

is_gzip_name <- function(path) grepl("[.]gz$", path, ignore.case = TRUE)

# Which of a writer's `formats` the name asks for, or else the first. It refuses a path that cannot
# be written, so a writer calls it before doing any work.
output_format <- function(path, formats, arg = rlang::caller_arg(path)) {
  check_string(path, arg)
  name <- sub("[.]gz$", "", lower_text(basename(path)))
  ending <- if (grepl(".", name, fixed = TRUE)) sub(".*[.]", "", name) else ""
  if (ending %in% setdiff(format_endings, formats) || (ending == "xlsx" && is_gzip_name(path))) {
    stop_prepline("file", c(
      "The name {.file {basename(path)}} promises a format that this function does not write.",
      i = "End {.arg {arg}} in {.or {.file {paste0('.', formats)}}}.",
      i = if (ending == "rds") "For R's own format, use {.fn saveRDS}."
    ))
  }
  check_writable(path)
  if (ending %in% formats) ending else formats[[1]]
}

check_writable <- function(path) {
  # The system lets an administrator write to anything, so the mode is asked too.
  write_bits <- file.mode(path) & "222"
  if (file.exists(path) && (file.access(path, 2) != 0 || write_bits == 0)) {
    stop_prepline("file", c(
      "{.file {path}} is read-only.",
      i = "Choose another name, or allow writing with {.fn Sys.chmod}."
    ))
  }
}

# The file that a path stands for after any symbolic links, even if it does not exist yet.
link_target <- function(path) {
  target <- path.expand(path)
  for (hop in 1:40) {
    link <- Sys.readlink(target)
    if (is.na(link) || link == "") {
      return(file.path(normalizePath(dirname(target), mustWork = FALSE), basename(target)))
    }
    target <- if (startsWith(link, "/")) link else file.path(dirname(target), link)
  }
  stop_prepline("file", "{.file {path}} is a link that leads round in a circle.")
}

# Calls write(draft) and then puts the result in place, so that `path` is never half written. The
# draft lies in a folder that only its owner can open, since the file may be private.
write_atomically <- function(path, write) {
  target <- link_target(path)
  folder <- tempfile(".prepline", dirname(target))
  on.exit(unlink(folder, recursive = TRUE, expand = FALSE))
  attempt <- function() {
    dir.create(folder, mode = "0700")
    draft <- file.path(folder, "draft")
    write(draft)
    replace_file(target, draft)
  }
  result <- tryCatch(attempt(), warning = identity, error = identity)
  if (!isTRUE(result)) {
    stop_prepline("file", parent = if (!is.logical(result)) result, c(
      "Could not write {.file {path}}.",
      i = "Check that its folder exists, can be written to, and has room."
    ))
  }
}

replace_file <- function(target, draft) {
  if (utils::file_test("-f", target)) {
    # R cannot give a file away, and under another owner or group the same mode admits other people.
    info <- file.info(c(target, draft))
    if (length(unique(info$uid)) > 1 || length(unique(info$gid)) > 1) {
      return(file.copy(draft, target, overwrite = TRUE, copy.mode = FALSE))
    }
    Sys.chmod(draft, info$mode[[1]], use_umask = FALSE)
  }
  file.rename(draft, target)
}

write_text <- function(lines, path) {
  force(lines)
  write_atomically(path, function(draft) {
    connection <- if (is_gzip_name(path)) gzfile(draft, "wb") else file(draft, "wb")
    on.exit(close(connection))
    writeLines(enc2utf8(lines), connection, useBytes = TRUE)
  })
}
