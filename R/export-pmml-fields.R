# Trees as PMML's derived fields. Evaluators differ on missing values, truth values and division by
# zero, so each call is a numeric field of its own, which says what it gives in each of those cases.

# Each function, of the fields `a`, `b` and `c`, in PMML's own functions. An `if` with no third part
# gives a missing value.
pmml_functions <- local({
  known <- function(code) bquote(`if`(and(isNotMissing(a), isNotMissing(b)), .(code)))
  compare <- function(name) known(bquote(`if`(.(call(name, quote(a), quote(b))), 1, 0)))
  plain <- function(name) known(call(name, quote(a), quote(b)))
  unary <- function(code) bquote(`if`(isNotMissing(a), .(code)))
  holds <- function(x, test) bquote(`if`(isMissing(.(x)), FALSE, .(call(test, x, 0))))
  decides <- function(test, value) {
    either <- call("or", holds(quote(a), test), holds(quote(b), test))
    call("if", either, value, known(1 - value))
  }
  by_sign <- function(size) {
    bquote(`if`(greaterThan(a, 0), .(size), `if`(lessThan(a, 0), .(-size))))
  }
  c(
    lapply(c(`-` = "-", `^` = "pow", pmin = "min", pmax = "max"), plain),
    lapply(c(
      `<` = "lessThan", `<=` = "lessOrEqual", `>` = "greaterThan", `>=` = "greaterOrEqual",
      `==` = "equal", `!=` = "notEqual"
    ), compare),
    lapply(alist(
      abs = abs(a), exp = exp(a), sin = sin(a), cos = cos(a), `!` = `if`(equal(a, 0), 1, 0),
      sqrt = `if`(greaterOrEqual(a, 0), sqrt(a)), asin = `if`(lessOrEqual(abs(a), 1), asin(a)),
      sign = `if`(greaterThan(a, 0), 1, `if`(lessThan(a, 0), 0 - 1, 0)),
      # An evaluator may floor to a 32-bit integer, but rint() gives a double.
      floor = `if`(greaterThan(rint(a), a), rint(a) - 1, rint(a)),
      log = `if`(greaterThan(a, 0), ln(a), `if`(equal(a, 0), 0 - Inf)),
      ifelse = `if`(equal(a, 0), c, b)
    ), unary),
    list(
      `/` = known(bquote(`if`(equal(b, 0), .(by_sign(Inf)), a / b))),
      `&` = decides("equal", 0), `|` = decides("notEqual", 1),
      is.na = quote(`if`(isMissing(a), 1, 0)), coalesce = quote(`if`(isMissing(a), b, a))
    )
  )
})

# Gives `add`, a function that defines a tree's fields and gives the name of the last; and `fields`,
# a function that gives the XML so far. Text that is missing has been replaced by `absent`.
pmml_deriver <- function(kinds, absent) {
  prefix <- unused_prefix("field", names(kinds))
  fields <- list()
  keys <- character()
  define <- function(xml) {
    key <- paste(xml, collapse = "")
    at <- match(key, keys, length(keys) + 1)
    keys[[at]] <<- key
    fields[[at]] <<- xml_element(
      "DerivedField",
      name = paste0(prefix, at), optype = "continuous", dataType = "double", children = xml
    )
    paste0(prefix, at)
  }
  operand <- function(tree) {
    value <- tree[["value"]]
    if (is.null(value) || is.na(value)) pmml_field(add(tree)) else pmml_code(value)
  }
  add <- function(tree) {
    if (!is.null(tree[["call"]])) {
      define(pmml_call(tree$call, lapply(halved_chain(tree)$args, operand)))
    } else if (!is.null(tree[["levels"]])) {
      define(pmml_among(tree, kinds[[tree$column]], absent))
    } else {
      tree[["column"]] %||% define(
        pmml_code(call("if", !is.na(tree$value), or_else(tree$value, 0)))
      )
    }
  }
  list(add = add, fields = function() unlist(fields))
}

# An evaluator may compute a missing field again at each use, which down a chain of fields doubles
# at every link. So a long chain is halved, unless its order would change the rounding.
halved_chain <- function(tree) {
  args <- tree$args
  if (length(args) <= 2 || tree$call %in% c("+", "*", "ifelse")) {
    return(tree)
  }
  halves <- split(args, seq_along(args) > length(args) / 2)
  tree_call(tree$call, lapply(halves, tree_call, name = tree$call))
}

pmml_call <- function(name, args) {
  if (!name %in% c("+", "*")) {
    return(pmml_code(pmml_functions[[name]], rlang::set_names(args, letters[seq_along(args)])))
  }
  names(args) <- paste0("x", seq_along(args))
  terms <- rlang::syms(names(args))
  known <- as.call(c(quote(and), lapply(terms, function(x) call("isNotMissing", x))))
  pmml_code(call("if", known, Reduce(function(a, b) call(name, a, b), terms)), args)
}

pmml_among <- function(leaf, kind, absent) {
  if (kind == "logical") {
    values <- as.double(c("TRUE", "FALSE") %in% leaf$levels)
    code <- bquote(`if`(isNotMissing(x), `if`(x, .(values[[1]]), .(values[[2]]))))
    return(pmml_code(code, list(x = pmml_field(leaf$column))))
  }
  # A level in an attribute keeps its spaces, which one in a constant may lose.
  is_level <- function(level) xml_leaves("NormDiscrete", field = leaf$column, value = level)
  pmml_code(
    quote(`if`(equal(absent, 0), max(0, levels))),
    list(absent = is_level(absent), levels = is_level(leaf$levels))
  )
}

pmml_field <- function(name) xml_leaves("FieldRef", field = name)

# R code as a PMML expression. Its names stand for the XML in `parts`.
pmml_code <- function(code, parts = list()) {
  if (is.symbol(code)) {
    parts[[as.character(code)]]
  } else if (is.call(code)) {
    xml_element(
      "Apply",
      `function` = as.character(code[[1]]), invalidValueTreatment = "asMissing",
      children = unlist(lapply(as.list(code)[-1], pmml_code, parts))
    )
  } else if (is.logical(code)) {
    sprintf("<Constant dataType=\"boolean\">%s</Constant>", tolower(code))
  } else {
    sprintf("<Constant dataType=\"double\">%s</Constant>", xml_numbers(code))
  }
}
