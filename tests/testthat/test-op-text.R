x <- c(" a-b ", "x--", "\u00c9t\u00e9", " ", NA)

test_ops(
  "it trims, and blank is missing", list(op_text("x", "trim")), data.frame(x),
  c("a-b", "x--", x[[3]], NA, NA),
  damaged = list(action = "system", action = "length")
)

test_ops(
  "it counts symbols", list(op_text("x", "count", symbols = c("-", "a"), kind = "number")),
  data.frame(x), nchar(gsub("[^a-]", "", x)),
  damaged = list(symbols = "ab", symbols = NULL)
)

test_ops(
  "it replaces a pattern with literal text",
  list(op_text("x", "replace", pattern = "-+", with = "$1\\")), data.frame(x),
  c(" a$1\\b ", "x$1\\", x[3:5]),
  damaged = list(pattern = "(", with = NULL), dialects = setdiff(all_dialects, "sqlite")
)
