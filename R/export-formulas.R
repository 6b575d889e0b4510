# A column that steps computed, as one tree in the raw columns; see R/op-tree.R. `ops` are those
# that ran before the column was read.

# The last operation that gives the column, with the `earlier` ones; NULL for a raw column.
column_maker <- function(ops, column) {
  at <- utils::tail(which(op_outputs(ops) == column), 1)
  if (length(at) == 0) {
    return(NULL)
  }
  if (isTRUE(ops[[at]][["strict"]])) stop_no_formula(ops[[at]])
  c(ops[[at]], list(earlier = ops[seq_len(at - 1)]))
}

# card_cases() names the column and the step.
stop_no_formula <- function(op) rlang::abort("No formula.", "prepline_no_formula", step = op$step)

number_formula <- function(ops, column) {
  op <- column_maker(ops, column)
  if (is.null(op)) {
    return(tree_column(column))
  }
  switch(op$type,
    expression = inlined_tree(op$tree, op$earlier),
    fill = tree_call("coalesce", list(number_formula(op$earlier, op$input), op$value)),
    indicator = among_formula(op$earlier, op$input, op$level),
    cut = ,
    lookup = tree_call("coalesce", lapply(unique(op$values), function(value) {
      tree_call("ifelse", list(entries_formula(op, op$values %in% value), value, NA))
    })),
    stop_no_formula(op)
  )
}

inlined_tree <- function(tree, ops) {
  column <- tree[["column"]]
  if (!is.null(tree[["call"]])) {
    return(tree_call(tree$call, lapply(tree$args, inlined_tree, ops)))
  }
  if (!any(column %in% op_outputs(ops))) {
    return(tree)
  }
  if (is.null(tree[["levels"]])) {
    return(number_formula(ops, column))
  }
  tests <- lapply(list(NA, tree$levels), among_formula, ops = ops, column = column)
  tree_call("ifelse", list(tests[[1]], NA, tests[[2]]))
}

# A tree that is 1 where a category has one of the `levels`, which may include NA, and otherwise 0
# or missing.
among_formula <- function(ops, column, levels) {
  op <- column_maker(ops, column)
  if (is.null(op)) {
    return(category_test("%in%", column, levels))
  }
  before <- function(levels, input = op$input[[1]]) among_formula(op$earlier, input, levels)
  switch(op$type,
    fill = before(c(levels[!is.na(levels)], if (op$value %in% levels) NA)),
    cut = ,
    lookup = entries_formula(op, op$levels[op$values] %in% levels),
    join = {
      if (!is.null(op[["sep"]])) stop_no_formula(op)
      parts <- stringi::stri_match_first_regex(levels, "(?s)^(.*)\x1f(.*)$")[, -1, drop = FALSE]
      parts[parts == "\x1e"] <- NA
      is_joined <- grepl("\x1f", levels, fixed = TRUE)
      any_formula(lapply(which(is_joined), function(i) {
        tree_call("&", Map(before, parts[i, ], op$input))
      }))
    },
    replace = tree_call("ifelse", list(
      as_tree(quote(coalesce(x == 1, 0)), x = number_formula(op$earlier, op$input[[2]])),
      if (length(op$input) == 3) before(levels, op$input[[3]]) else c(op$value, NA)[1] %in% levels,
      before(levels)
    )),
    stop_no_formula(op)
  )
}

any_formula <- function(tests) if (length(tests) == 0) list(value = 0) else tree_call("|", tests)

# The same, for where a cut or a lookup gives one of the entries of its values that `are_chosen`.
entries_formula <- function(op, are_chosen) {
  if (op$type == "cut") {
    return(grid_formula(op, are_chosen) %||% ranges_formula(op, are_chosen))
  }
  keys <- c(op$keys, NA)
  if (!are_chosen[[length(keys) + 1]]) {
    return(among_formula(op$earlier, op$input, keys[which(are_chosen)]))
  }
  others <- among_formula(op$earlier, op$input, keys[which(!are_chosen)])
  as_tree(quote(!coalesce(others, 0)), others = others)
}

ranges_formula <- function(op, are_chosen) {
  x <- number_formula(op$earlier, op$input)
  test <- function(value, sign) tree_call(sign, list(x, value))
  size <- length(op$cuts) + 1
  is_special <- are_chosen[size + seq_along(op$special)]
  ranges <- lapply(which(are_chosen[seq_len(size)]), function(i) {
    is_inside <- findInterval(op$special, op$cuts, left.open = TRUE) == i - 1
    tests <- c(
      lapply(op$cuts[i - 1], test, ">"), if (i < size) list(test(op$cuts[[i]], "<=")),
      lapply(op$special[is_inside & !is_special], test, "!=")
    )
    if (length(tests) == 0) as_tree(quote(!is.na(x)), x = x) else tree_call("&", tests)
  })
  missing <- if (are_chosen[[length(are_chosen)]]) list(tree_call("is.na", list(x)))
  any_formula(c(ranges, lapply(op$special[is_special], test, "=="), missing))
}

# A pair's cells are cut from the sum of two axes, and are stated as conditions on each. NULL for
# any other cut.
grid_formula <- function(op, are_chosen) {
  sum <- column_maker(op$earlier, op$input)
  if (!identical(sum$type, "linear") || length(sum$input) != 2) {
    return(NULL)
  }
  axes <- lapply(sum$input, column_maker, ops = sum$earlier)
  if (!all(vapply(axes, function(axis) any(axis$type %in% c("cut", "lookup")), TRUE))) {
    return(NULL)
  }
  cells <- expand.grid(lapply(axes, function(axis) unique(axis$values)))
  entry <- op_cut(op$input, op$cuts, seq_along(op$values), special = op$special)
  steps <- list(op_linear(names(cells), op$input, sum$weights, sum$intercept), entry)
  any_formula(lapply(which(are_chosen[run_column(as.list(cells), steps, op$input)]), function(i) {
    tree_call(
      "&", Map(function(axis, x) entries_formula(axis, axis$values %in% x[[i]]), axes, cells)
    )
  }))
}

# The position of the first of some `tests` that is true, or missing if none is.
first_true_formula <- function(tests) {
  tree_call("coalesce", Map(function(test, k) {
    tree_call("ifelse", list(test, k, NA))
  }, tests, seq_along(tests)))
}

# Each of a tree's columns and constants, as often as it occurs.
tree_leaves <- function(tree) {
  if (is.null(tree[["call"]])) list(tree) else do.call(c, lapply(tree$args, tree_leaves))
}

leaf_levels <- function(leaves, column) {
  own <- Filter(function(leaf) identical(leaf[["column"]], column), leaves)
  unique(unlist(lapply(own, `[[`, "levels")))
}
