# A number as text, for a key with more digits than the doubles that kernels compare.
op_digits <- function(input, output) new_op("digits", input, output, "text")

no_wide_keys <- "its key has more digits than a double holds; fit it with the key as text"

define_op("digits",
  takes = "number",
  gives = "text",
  compute = function(ops, columns, step, context) {
    lapply(ops, function(op) {
      if (is_rounded_key(columns[[op$input]])) stop_rounded_key(op$input)
      keys <- key_codes(columns[op$input], length(columns[[op$input]]))
      replace(keys$labels, keys$labels == "\x1e", NA)[keys$code]
    })
  },
  sql_obstacle = function(op, dialect) no_wide_keys
)
