# Users' expressions as trees. One is drafted when its step is made, and resolved once the columns
# and their kinds are known.

# A user's expression, before the columns are known. A name keeps the value of any small variable
# that it could mean instead.
draft_tree <- function(x, env) {
  size <- 0
  draft <- function(x, depth) {
    check_nesting(depth)
    # Counted as it grows, since each `%%` doubles what it holds.
    check_terms(size <<- size + 1)
    node <- draft_node(expand_macro(x), env)
    if (!is.null(node[["call"]])) node$args <- lapply(node$args, draft, depth + 1)
    node
  }
  draft(x, 0)
}

most_terms <- 2500

check_terms <- function(size) {
  if (size > most_terms) {
    stop_prepline("limit", c(
      "An expression is past the limit of {format_count(most_terms)} terms.",
      i = "Write it in several smaller parts, or sum many columns with {.fn add_row_stats}."
    ))
  }
}

# One node of a draft, whose `args` are still code.
draft_node <- function(x, env) {
  if (is.symbol(x)) {
    value <- as_constant(get0(as.character(x), env))
    is_constant <- rlang::is_bare_atomic(value, n = 1)
    return(c(list(column = as.character(x)), if (is_constant) list(value = unname(value))))
  }
  if (rlang::is_call(x, "as.Date", n = 1) && is.character(x[[2]])) x <- as_dates(x[[2]], "as.Date")
  x <- as_constant(x)
  if (rlang::is_bare_atomic(x, n = 1)) {
    return(list(value = x))
  }
  name <- if (is.call(x) && is.symbol(x[[1]])) as.character(x[[1]]) else ""
  args <- if (is.call(x)) as.list(x)[-1]
  if (name == "%in%") {
    set <- as.vector(eval(args[[2]], env))
    return(list(call = name, args = unname(args[1]), set = set))
  }
  check_call(name, args, x)
  list(
    call = name, args = unname(if (is.na(tree_functions[[name]])) chain_terms(name, args) else args)
  )
}

# a + b + c nests to the left. As one node, a long sum is not a deep one.
chain_terms <- function(name, args) {
  is_link <- function(x) rlang::is_call(x, name, n = 2, ns = "") && is.null(names(x))
  while (is_link(args[[1]])) {
    args <- c(as.list(args[[1]])[-1], args[-1])
    check_terms(length(args))
  }
  args
}

as_constant <- function(x) {
  if (inherits(x, c("Date", "POSIXct"))) as.double(clock_seconds(x, "UTC")) / seconds_a_day else x
}

check_call <- function(name, args, x) {
  arity <- tree_functions[name]
  fits <- if (is.na(arity)) length(args) >= 2 else length(args) == arity
  if (!name %in% names(tree_functions) || !fits || any(nzchar(rlang::names2(args)))) {
    check_code_depth(x)
    stop_prepline("expression", c(
      "An expression cannot hold {.code {rlang::as_label(x)}}: it must read one row at a time, with
       functions that a database has too.",
      i = "A statistic over rows would differ from table to table; learn it with a step such as
           {.fn add_group_stats} or {.fn scale_columns}.",
      i = "See {.help prepline::add_columns} for the functions, which take unnamed arguments."
    ))
  }
}

# A draft as a tree, once the `kinds` of the columns are known.
resolve_tree <- function(draft, kinds) {
  draft <- resolve_leaf(draft, kinds)
  name <- draft[["call"]]
  if (is.null(name)) {
    return(number_leaf(draft, kinds))
  }
  args <- lapply(draft$args, resolve_leaf, kinds)
  is_text <- vapply(args, function(arg) isTRUE(is_category(kinds[arg[["column"]]])), TRUE)
  if (any(is_text) && name %in% c("is.na", "%in%", "==", "!=")) {
    return(category_test(name, args[is_text][[1]]$column, draft[["set"]], args[!is_text]))
  }
  args <- lapply(args, resolve_tree, kinds)
  if (name == "%in%") {
    return(number_test(args[[1]], draft$set))
  }
  # One level for a whole chain keeps the tree shallow, and its SQL short.
  if (is.na(tree_functions[[name]]) && identical(args[[1]][["call"]], name)) {
    args <- c(args[[1]]$args, args[-1])
  }
  tree_call(name, args)
}

resolve_leaf <- function(draft, kinds) {
  column <- draft[["column"]]
  if (is.null(column) || column %in% names(kinds)) {
    return(draft[setdiff(names(draft), if (!is.null(column)) "value")])
  }
  if (is.null(draft[["value"]])) check_has_columns(names(kinds), column, "the table of predictors")
  draft["value"]
}

number_leaf <- function(leaf, kinds) {
  column <- leaf[["column"]]
  kind <- if (is.null(column)) mode(leaf$value) else kinds[[column]]
  if (!kind %in% c("number", "numeric", "logical")) {
    stop_prepline("expression", column = column, c(
      "{.val {column %||% leaf$value}} is not a number, so an expression cannot compute with it.",
      i = "Compare a categorical column with text, by {.code ==}, {.code !=} or {.code %in%}."
    ))
  }
  if (is.null(column)) {
    list(value = as.double(leaf$value))
  } else {
    tree_column(column, if (kind == "logical") "TRUE")
  }
}

category_test <- function(name, column, set, others) {
  if (name %in% c("==", "!=")) {
    set <- if (length(others) == 1) others[[1]][["value"]]
    if (is.null(set)) number_leaf(list(column = column), rlang::set_names("text", column))
  }
  is_among <- tree_column(column, enc2utf8(as.character(set[!is.na(set)])))
  switch(name,
    is.na = tree_call("is.na", list(is_among)),
    `%in%` = tree_call("coalesce", list(is_among, anyNA(set))),
    `==` = is_among,
    `!=` = tree_call("!", list(is_among))
  )
}

number_test <- function(tree, set) {
  if (!is.numeric(set) && !is.logical(set)) stop_argument("%in%", "given numbers for a number", set)
  check_size(set, arg = "%in%")
  tests <- lapply(set[!is.na(set)], function(value) tree_call("==", list(tree, value)))
  none <- as_tree(quote(is.na(x) & NA), x = tree)
  tree_call("coalesce", list(tree_call("|", c(tests, list(none))), anyNA(set)))
}
