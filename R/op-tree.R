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

expand_macro <- function(x, depth = 0) {
  check_nesting(depth)
  name <- if (is.call(x) && is.symbol(x[[1]])) as.character(x[[1]]) else ""
  if (name == "-" && length(x) == 2) {
    return(call("-", 0, x[[2]]))
  }
  macro <- tree_macros[[name]]
  if (is.null(macro) || length(x) != length(formals(macro)) + 1 || !is.null(names(x))) {
    return(x)
  }
  expand_macro(do.call(macro, as.list(x)[-1], quote = TRUE), depth + 1)
}

tree_column <- function(column, levels = NULL) {
  c(list(column = column), if (!is.null(levels)) list(levels = levels))
}

tree_call <- function(name, args) {
  args <- as.list(args)
  names(args) <- NULL
  for (i in seq_along(args)) {
    if (!is.list(args[[i]])) args[[i]] <- list(value = as.double(args[[i]]))
  }
  is_chain_of_one <- length(args) == 1 && is.na(tree_functions[[name]])
  if (is_chain_of_one) args[[1]] else list(call = name, args = args)
}

# The result for the first of the `conditions` that holds.
tree_choice <- function(conditions, results, otherwise) {
  for (i in rev(seq_along(conditions))) {
    otherwise <- tree_call("ifelse", list(conditions[[i]], results[[i]], otherwise))
  }
  otherwise
}

# The package's own formulas. `...` says what each name in one stands for: a number, a column's name
# or a tree.
as_tree <- function(.formula, ...) {
  values <- list(..., pi = pi)
  build <- function(x) {
    if (is.call(x)) x <- expand_macro(x)
    if (is.call(x)) {
      return(tree_call(as.character(x[[1]]), lapply(as.vector(x, "list")[-1], build)))
    }
    if (is.symbol(x)) x <- values[[as.character(x)]]
    if (is.character(x)) tree_column(x) else x
  }
  tree_call("+", list(build(.formula)))
}

tree_columns <- function(tree) {
  leaves <- function(node) {
    if (is.null(node[["args"]])) node[["column"]] else lapply(node$args, leaves)
  }
  unique.default(as.character(unlist(leaves(tree), use.names = FALSE)))
}

renamed_tree <- function(tree, from, to) {
  if (any(tree[["column"]] %in% from)) tree$column <- to[[match(tree$column, from)]]
  if (!is.null(tree[["args"]])) tree$args <- lapply(tree$args, renamed_tree, from, to)
  tree
}

# Whether a stored tree is well formed over columns of these `kinds`.
is_tree <- function(tree, kinds, depth = 0) {
  # A test such as `%in%` takes a few more levels here than the user wrote.
  if (!is.list(tree) || depth > most_nesting + 4) {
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
