# Joins categories into one: their levels with \x1f, or `sep`, between them, and \x1e for missing.
ops_join <- function(columns, output, sep = NULL) {
  if (length(columns) == 1) {
    return(list(op_fill(columns, "\x1e", output)))
  }
  lefts <- c(columns[[1]], rep(output, length(columns) - 2))
  join <- function(left, right) new_op("join", c(left, right), output, "text", sep = sep)
  Map(join, lefts, columns[-1], USE.NAMES = FALSE)
}

define_op("join",
  takes = c("category", "category"),
  gives = "text",
  fields = list(sep = optional(one_of(""))),
  sql = function(op, x, dialect, ...) {
    joint <- sprintf(" || '%s' || ", op[["sep"]] %||% "\x1f")
    paste(sprintf("COALESCE(%s, '\x1e')", x), collapse = joint)
  }
)

# Each row's `code` among the `labels` of the combinations that occur, spelled as by a join.
key_codes <- function(columns, n_rows) {
  if (length(columns) == 0) {
    return(list(code = rep(1L, n_rows), labels = ""))
  }
  keys <- lapply(unname(columns), function(x) {
    if (is_category(column_kinds(list(x)))) {
      code <- run_column(list(x = x), list(replace(op_fill("x", "\x1e"), "kind", "factor")), "x")
      return(list(labels = levels(code), code = `attributes<-`(code, NULL)))
    }
    if (inherits(x, "integer64")) x <- as.character(x)
    values <- unique(x)
    labels <- if (is.character(x)) values else number_labels(as.double(values))
    list(code = match(x, values), labels = replace(labels, is.na(labels), "\x1e"))
  })
  Reduce(function(a, b) {
    pair <- a$code + (b$code - 1) * as.double(length(a$labels))
    firsts <- which(!duplicated(pair))
    labels <- paste(a$labels[a$code[firsts]], b$labels[b$code[firsts]], sep = "\x1f")
    list(code = match(pair, pair[firsts]), labels = labels)
  }, keys)
}

number_labels <- function(x) {
  labels <- format_number(x)
  is_rounded <- which(as.double(labels[!is.na(x)]) != x[!is.na(x)])
  labels[!is.na(x)][is_rounded] <- sprintf("%.17g", x[!is.na(x)][is_rounded])
  replace(labels, is.na(x), NA)
}

key_text <- function(labels, sep = ", ") {
  gsub("\x1f", sep, gsub("\x1e", "(missing)", labels, fixed = TRUE), fixed = TRUE)
}
