# Gives the kind of every column after the operations. A calibrator has NULL for `steps`.
validate_ops <- function(ops, kinds, steps) {
  for (op in ops) {
    require_fields(
      op, "an operation",
      type = one_of(names(op_rules)), input = function(x) is_names(x) && all(x %in% names(kinds)),
      output = is_name, kind = one_of("number", "time", category_kinds),
      step = function(x) {
        if (is.null(steps)) is.null(x) else is.integer(x) && isTRUE(x %in% seq_along(steps))
      }
    )
    given <- unname(kinds[op$input])
    if (op$type %in% names(slot_kernels) != is_name(op[["slot"]])) {
      stop_damaged("an operation's slot is wrong")
    }
    if (!is.null(op[["slot"]])) validate_slot_step(op, steps[[op$step]])
    tests <- op_rules[[op$type]](op, given, if (!is.null(steps)) steps[[op$step]][["folds"]]$count)
    rlang::inject(require_fields(op, paste("the operation that gives", op$output), !!!tests))
    kinds[[op$output]] <- op$kind
  }
  kinds
}

# Each gives the tests of an operation's fields, from its inputs' kinds and its number of folds.

expression_rules <- function(op, given, n_folds) {
  is_valid <- function(x) is_tree(x, rlang::set_names(given, op$input))
  number_rules(
    length(given) > 0,
    tree = is_valid, inverse = optional(is_valid),
    norm = optional(one_of("l1", "l2", "max"))
  )
}

interpolate_rules <- function(op, given, n_folds) {
  is_knots <- function(x) {
    is.double(x) && length(x) > 0 && length(x) == length(op[["x"]]) && all(is.finite(x))
  }
  number_rules(
    identical(given, "number"), x = function(x) is_knots(x) && is_ascending(x), y = is_knots
  )
}

linear_rules <- function(op, given, n_folds) {
  number_rules(length(given) > 0 && all(given == "number"),
    intercept = is_finite_number,
    weights = function(x) is.double(x) && length(x) == length(given) && all(is.finite(x))
  )
}

neighbours_rules <- function(op, given, n_folds) {
  number_rules(length(given) > 0 && all(given == "number"),
    scales = function(x) is.double(x) && length(x) == length(given), weights = is.double,
    donors = function(x) is.double(x) && length(x) == length(given) * length(op[["weights"]]),
    k = function(x) is_finite_number(x) && x >= 1
  )
}

neighbour_distance_rules <- function(op, given, n_folds) {
  rules <- neighbours_rules(op, given, n_folds)
  rules[names(rules) != "scales"]
}

join_rules <- function(op, given, n_folds) {
  list(
    input = function(x) identical(is_category(given), c(TRUE, TRUE)), kind = one_of("text"),
    sep = optional(one_of(""))
  )
}

replace_rules <- function(op, given, n_folds) {
  list(
    input = function(x) {
      length(x) %in% 2:3 && given[[2]] == "number" && all(is_category(given[-2]))
    },
    kind = one_of(category_kinds), value = optional(is_name), levels = optional(is_name_set)
  )
}

text_op_rules <- function(op, given, n_folds) {
  rules <- text_rules(op)
  c(
    list(input = function(x) isTRUE(is_category(given)), action = function(x) !is.null(rules)),
    rules
  )
}

lookup_rules <- function(op, given, n_folds) {
  size <- length(op[["keys"]]) + 2
  c(table_rules(op, size), list(
    input = function(x) isTRUE(is_category(given)),
    keys = function(x) is_name_set(x) && identical(x, sort_bytes(x)),
    by_row = optional(is_row_scheme),
    fold_values = optional(function(x) {
      is.double(x) && op$kind == "number" && isTRUE(length(x) == size * n_folds)
    })
  ))
}

cut_rules <- function(op, given, n_folds) {
  c(table_rules(op, length(op[["cuts"]]) + length(op[["special"]]) + 2), list(
    input = function(x) identical(given, "number"), cuts = is_ascending, special = is_ascending
  ))
}

fill_rules <- function(op, given, n_folds) {
  is_number <- op$kind == "number"
  list(
    input = function(x) if (is_number) identical(given, "number") else isTRUE(is_category(given)),
    value = if (is_number) function(x) is.numeric(x) && isTRUE(!is.na(x)) else is_name,
    levels = optional(is_name_set)
  )
}

affine_rules <- function(op, given, n_folds) {
  number_rules(identical(given, "number"),
    center = is_finite_number, scale = function(x) is_finite_number(x) && x != 0
  )
}

indicator_rules <- function(op, given, n_folds) {
  number_rules(isTRUE(is_category(given)), level = is_name)
}

op_rules <- list(
  expression = expression_rules,
  interpolate = interpolate_rules,
  neighbours = neighbours_rules,
  neighbour_distance = neighbour_distance_rules,
  clock = function(...) clock_rules(...),
  window = function(...) window_rules(...),
  aggregate = function(...) aggregate_rules(...),
  join = join_rules,
  replace = replace_rules,
  text = text_op_rules,
  lookup = lookup_rules,
  cut = cut_rules,
  fill = fill_rules,
  affine = affine_rules,
  indicator = indicator_rules,
  linear = linear_rules,
  logistic = function(op, given, n_folds) number_rules(identical(given, "number"))
)

number_rules <- function(has_right_input, ...) {
  list(input = function(x) has_right_input, kind = one_of("number"), ...)
}

table_rules <- function(op, size) {
  is_number <- op$kind == "number"
  is_entry <- if (is_number) is.double else positions_to(length(op[["levels"]]))
  list(
    kind = one_of("number", "factor", "ordered"),
    levels = if (is_number) is.null else is_name_set,
    values = function(x) is_entry(x) && length(x) == size,
    strict = rlang::is_bool, missing_is_new = rlang::is_bool
  )
}

text_rules <- function(op) {
  is_pairs <- function(x) {
    is.list(x) && is_name_set(x[["keys"]]) && is.character(x[["values"]]) &&
      length(x$keys) == length(x$values)
  }
  text <- list(kind = one_of("text", "factor", "ordered"), levels = optional(is_name_set))
  switch(if (is_name(op[["action"]])) op$action else "",
    trim = ,
    lower = ,
    upper = ,
    initial = ,
    latin = text,
    length = list(kind = one_of("number")),
    position = list(kind = one_of("number"), symbols = function(x) is_name(x) && nzchar(x)),
    count = list(kind = one_of("number"), symbols = function(x) {
      is_names(x) && length(x) > 0 && all(nchar(x) == 1)
    }),
    replace = c(text, pattern = is_pattern, with = is_name),
    extract = c(text, pattern = is_pattern),
    recode = c(text, keys = function(x) is_pairs(op), keeps_others = rlang::is_bool),
    respell = c(text, folded = is_pairs, letters = is_pairs, typos = is_finite_number),
    hash = c(text, buckets = function(x) is_finite_number(x) && x %in% seq_len(most_dummies)),
    number = list(kind = one_of("number"), mark = one_of(".", ",")),
    date = list(
      kind = one_of("time"), order = one_of("dmy", "mdy", "ymd"), has_time = rlang::is_bool
    )
  )
}

is_row_scheme <- function(x) {
  require_fields(
    x, "a row scheme",
    scheme = one_of("folds", "ordered", "leave_one_out", "none"), shuffle = rlang::is_bool,
    noise = is_finite_number, seed = is_finite_number, result = is_finite_number,
    stream = is_finite_number,
    prior = is_finite_number, strength = is.numeric, sigmoid = optional(is_sigmoid),
    weights = optional(is_name), outcome = function(x) rlang::is_bare_list(x) && length(x) > 0
  )
  TRUE
}
