# Writing XML, in which users' text stays text.

xml_element <- function(tag, ..., children) {
  c(sprintf("<%s%s>", tag, xml_attributes(...)), paste0("  ", children), sprintf("</%s>", tag))
}

xml_leaves <- function(tag, ...) sprintf("<%s%s/>", tag, xml_attributes(...))

xml_attributes <- function(...) {
  values <- lapply(list(...), function(x) if (is.double(x)) xml_numbers(x) else xml_text(x))
  pairs <- Map(function(name, value) sprintf(" %s=\"%s\"", name, value), names(values), values)
  do.call(paste0, c(list(""), unname(pairs), recycle0 = TRUE))
}

xml_numbers <- function(x) sub("Inf", "INF", exact_numbers(x))

xml_text <- function(x) {
  x <- enc2utf8(as.character(x))
  unfit <- x[grepl("[\u0001-\u0008\u000b\u000c\u000e-\u001f\ufffe\uffff]", x)]
  if (length(unfit) > 0) {
    stop_prepline("encoding", c(
      "XML cannot hold the control characters in {.val {unfit}}.",
      i = "Remove them from the table's names and levels, and fit again."
    ))
  }
  # An attribute would turn a raw tab or line break into a space.
  escapes <- c(
    `&` = "&amp;", `<` = "&lt;", `>` = "&gt;", `"` = "&quot;", `\t` = "&#9;", `\n` = "&#10;",
    `\r` = "&#13;"
  )
  for (raw in names(escapes)) x <- gsub(raw, escapes[[raw]], x, fixed = TRUE)
  x
}
