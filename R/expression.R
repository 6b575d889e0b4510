# Row expressions as trees over a fixed list of functions, so that a fit never holds code. A node is
# a `column` (a category reads as whether it is among the node's `levels`), a constant `value`, or a
# `call` with `args`. Truth values are 1, 0 and NA.

# The number of arguments of each function; NA for two or more, taken from the left.
tree_functions <- c(
  abs = 1, sqrt = 1, log = 1, exp = 1, sign = 1, floor = 1, sin = 1, cos = 1, asin = 1, is.na = 1,
  `!` = 1, `-` = 2, `/` = 2, `^` = 2, `<` = 2, `<=` = 2, `>` = 2, `>=` = 2, `==` = 2, `!=` = 2,
  `+` = NA, `*` = NA, `&` = NA, `|` = NA, pmin = NA, pmax = NA, coalesce = NA, ifelse = 3
)

# Further functions, as formulas in those.
tree_macros <- list(
  `(` = function(x) x, I = function(x) x, as.numeric = function(x) x,
  `%/%` = function(a, b) bquote(floor(.(a) / .(b))),
  `%%` = function(a, b) bquote(.(a) - .(b) * floor(.(a) / .(b))),
  ceiling = function(x) bquote(-floor(-.(x))),
  log1p = function(x) bquote(log(1 + .(x))),
  log2 = function(x) bquote(log(.(x)) / .(log(2))),
  log10 = function(x) bquote(log(.(x)) / .(log(10))),
  safe_ratio = function(a, b) bquote(ifelse(.(b) == 0, 0, .(a) / .(b)))
)

expand_macro <- function(x) {
  if (rlang::is_call(x, "-", n = 1, ns = "")) {
    return(call("-", 0, x[[2]]))
  }
  macro <- if (is.call(x) && is.symbol(x[[1]])) tree_macros[[as.character(x[[1]])]]
  if (is.null(macro) || length(x) != length(formals(macro)) + 1 || !is.null(names(x))) {
    return(x)
  }
  expand_macro(do.call(macro, as.list(x)[-1], quote = TRUE))
}

tree_column <- function(column, levels = NULL) {
  c(list(column = column), if (!is.null(levels)) list(levels = levels))
}

tree_call <- function(name, args) {
  args <- lapply(
    unname(args), function(arg) if (is.list(arg)) arg else list(value = as.double(arg))
  )
  if (length(args) == 1 && is.na(tree_functions[[name]])) {
    args[[1]]
  } else {
    list(call = name, args = args)
  }
}

# The package's own formulas. Each name in one is a number or a tree in `...`.
as_tree <- function(.formula, ...) {
  values <- list(..., pi = pi)
  build <- function(x) {
    x <- expand_macro(x)
    if (!is.call(x)) {
      return(if (is.symbol(x)) values[[as.character(x)]] else x)
    }
    tree_call(as.character(x[[1]]), lapply(as.list(x)[-1], build))
  }
  tree_call("+", list(build(.formula)))
}

tree_columns <- function(tree) {
  unique(as.character(c(tree[["column"]], unlist(lapply(tree[["args"]], tree_columns)))))
}

# A user's expression, before the columns are known. A name keeps the value of any small variable
# that it could mean instead.
draft_tree <- function(x, env) {
  x <- expand_macro(x)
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
    return(list(call = name, args = list(draft_tree(args[[1]], env)), set = set))
  }
  check_call(name, args, x)
  list(call = name, args = unname(lapply(args, draft_tree, env)))
}

as_constant <- function(x) {
  if (inherits(x, c("Date", "POSIXct"))) as.double(clock_seconds(x, "UTC")) / seconds_a_day else x
}

check_call <- function(name, args, x) {
  arity <- tree_functions[name]
  fits <- if (is.na(arity)) length(args) >= 2 else length(args) == arity
  if (!name %in% names(tree_functions) || !fits || any(nzchar(rlang::names2(args)))) {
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
settle_tree <- function(draft, kinds) {
  draft <- settle_leaf(draft, kinds)
  name <- draft[["call"]]
  if (is.null(name)) {
    return(number_leaf(draft, kinds))
  }
  args <- lapply(draft$args, settle_leaf, kinds)
  is_text <- vapply(args, function(arg) isTRUE(is_category(kinds[arg[["column"]]])), TRUE)
  if (any(is_text) && name %in% c("is.na", "%in%", "==", "!=")) {
    return(category_test(name, args[is_text][[1]]$column, draft[["set"]], args[!is_text]))
  }
  args <- lapply(args, settle_tree, kinds)
  if (name == "%in%") {
    return(number_test(args[[1]], draft$set))
  }
  # One level for a whole chain keeps the tree shallow, and its SQL short.
  if (is.na(tree_functions[[name]]) && identical(args[[1]][["call"]], name)) {
    args <- c(args[[1]]$args, args[-1])
  }
  tree_call(name, args)
}

settle_leaf <- function(draft, kinds) {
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
  tests <- lapply(set[!is.na(set)], function(value) tree_call("==", list(tree, value)))
  none <- as_tree(quote(is.na(x) & NA), x = tree)
  tree_call("coalesce", list(tree_call("|", c(tests, list(none))), anyNA(set)))
}

# Whether a stored tree is well formed over columns of these `kinds`.
is_tree <- function(tree, kinds, depth = 0) {
  if (!is.list(tree) || depth > 100) {
    return(FALSE)
  }
  if (!is.null(tree[["column"]])) {
    kind <- if (is_name(tree$column)) kinds[tree$column]
    return(isTRUE(if (is_names(tree[["levels"]])) is_category(kind) else kind == "number"))
  }
  if (is.null(tree[["call"]])) {
    return(rlang::is_double(tree[["value"]], n = 1))
  }
  args <- tree[["args"]]
  rlang::is_string(tree$call, names(tree_functions)) && is.list(args) &&
    length(args) == or_else(tree_functions[[tree$call]], max(length(args), 2)) &&
    all(vapply(args, is_tree, TRUE, kinds, depth + 1))
}
