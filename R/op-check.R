# Checks operations that came from outside against their types. Gives the kind of every column after
# them, from the `kinds` before.
validate_ops <- function(ops, kinds, steps) {
  for (op in ops) {
    require_fields(
      op, "an operation",
      type = one_of(names(op_types)), input = function(x) is_names(x) && all(x %in% names(kinds)),
      output = is_name,
      step = optional(function(x) is.integer(x) && isTRUE(x %in% seq_along(steps)))
    )
    step <- if (!is.null(op[["step"]])) steps[[op[["step"]]]]
    validate_op(op, op_types[[op$type]], list(kinds = kinds[op$input], step = step))
    ask_op(op, "check_step", step)
    kinds[[op$output]] <- op$kind
  }
  kinds
}

validate_op <- function(op, type, context) {
  sorts <- unname(replace(context$kinds, is_category(context$kinds), "category"))
  tests <- lapply(type$fields, function(test) {
    if ("op" %in% names(formals(test))) function(x) test(x, op, context) else test
  })
  suits <- function(x) {
    if (is.function(type$takes)) type$takes(sorts, op) else identical(sorts, type$takes)
  }
  what <- paste("the operation that gives", op$output)
  rlang::inject(require_fields(op, what, kind = one_of(type$gives), input = suits, !!!tests))
  unknown <- setdiff(names(op), c("type", "input", "output", "kind", "step", names(tests)))
  if (length(unknown) > 0) {
    stop_damaged(sprintf("%s has the unknown field `%s`", what, unknown[[1]]))
  }
}

takes_numbers <- function(sorts, op) length(sorts) > 0 && all(sorts == "number")
