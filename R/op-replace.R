# The first input, a category; but where the second is 1, the third, or else `value`, or missing.
op_replace <- function(input, output, value = NULL) {
  new_op("replace", input, output, "text", value = value)
}

define_op("replace",
  takes = function(sorts, op) {
    length(sorts) > 1 && identical(sorts, c("category", "number", "category")[seq_along(sorts)])
  },
  gives = category_kinds,
  fields = list(value = optional(is_name), levels = optional(is_name_set)),
  sql = function(op, x, dialect, ...) {
    with <- if (length(x) == 3) x[[3]] else sql_text(op[["value"]] %||% NA_character_, dialect)
    case_when(paste(x[[2]], "= 1"), with, x[[1]])
  }
)
