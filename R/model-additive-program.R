# From a fitted additive model to its program, and its tables for people.

additive_predictor <- function(terms, fit, inputs, family, classes, exposure, prefix) {
  links <- lapply(fit$links, centred_link, terms)
  labels <- if (length(links) > 1) classes
  outputs <- paste0(prefix, seq_along(links))
  parts <- Map(link_ops, links, outputs, MoreArgs = list(terms, family, exposure))
  response <- switch(family,
    binomial = list(op_logistic(outputs)),
    poisson = list(op_formula(outputs, quote(exp(link)), link = outputs)),
    multinomial = c(
      odds_ops(outputs, paste0(prefix, "top")), normalising_ops(outputs, paste0(prefix, "total"))
    )
  )
  outputs <- rlang::set_names(outputs, prediction_names(classes))
  ops <- c(inputs$ops, unlist(lapply(parts, `[[`, "ops"), recursive = FALSE), response)
  shown <- unlist(Map(function(part, label) {
    rlang::set_names(part$terms, paste0(label, names(part$terms)))
  }, parts, if (is.null(labels)) "" else paste0(labels, ": ")))
  names(shown) <- make.unique(names(shown))
  needed <- prune_ops(ops, outputs)
  by_class <- function(tabulate) {
    stack_tables(Map(function(link, class) {
      table <- tabulate(terms, link)
      c(if (!is.null(class)) list(class = rep(class, nrow(table))), table)
    }, links, labels %||% list(NULL)))
  }
  as_predictor(list(
    method = "additive", family = family, classes = classes, term_outputs = shown,
    terms = by_class(additive_ranking), shapes = by_class(additive_shapes),
    program = new_program(inputs$kinds[names(inputs$kinds) %in% needed$inputs], needed$ops, outputs)
  ))
}

# Each term averages 0 over the training rows, so that it says how a row differs from the rest.
centred_link <- function(link, terms) {
  for (name in names(terms)) {
    mean <- stats::weighted.mean(link$terms[[name]]$values, terms[[name]]$n)
    link$terms[[name]]$values <- link$terms[[name]]$values - mean
    link$intercept <- link$intercept + mean
  }
  link
}

# The `ops` that give a link as `output`, and the columns that hold its `terms`.
link_ops <- function(link, output, terms, family, exposure) {
  outputs <- paste(output, "term", seq_along(terms), recycle0 = TRUE)
  ops <- unlist(recursive = FALSE, use.names = FALSE, Map(function(term, own, output) {
    if (family == "gaussian" && !is.null(term$knots)) {
      return(extended_curve_ops(term, own, output))
    }
    term_ops(term, own$values, output)
  }, terms, link$terms[names(terms)], outputs))
  shown <- c(`(Intercept)` = paste(output, "intercept"), rlang::set_names(outputs, names(terms)))
  ops <- c(list(op_linear(character(), shown[[1]], double(), link$intercept)), ops)
  if (!is.null(exposure)) {
    logarithm <- paste(output, "exposure")
    shown <- c(shown, rlang::set_names(logarithm, paste0("log(", exposure, ")")))
    ops <- c(ops, list(op_formula(logarithm, quote(log(x)), x = exposure)))
  }
  list(ops = c(ops, list(op_linear(unname(shown), output, rep(1, length(shown))))), terms = shown)
}

# A curve stays level beyond its knots, but for a number its straight part goes on as far again as
# the training rows reach, unless the curve has already flattened there, or its end was fitted
# to infinite values.
extended_curve_ops <- function(term, own, output) {
  knots <- term$knots
  size <- length(knots)
  values <- own$values
  reach <- knots[[size]] - knots[[1]]
  if (size > 2 && all(is.finite(range(knots) + c(-1, 1) * reach))) {
    rise <- own$slope * (term$line[[size]] - term$line[[1]])
    ends <- (diff(values[seq_len(size)]) / diff(knots))[c(1, size - 1)] * reach
    rises <- sign(rise) * pmax(pmin(sign(rise) * ends, abs(rise)), 0) * !term$ends_at_infinity
    term$knots <- c(knots[[1]] - reach, knots, knots[[size]] + reach)
    values <- append(c(values[[1]] - rises[[1]], values), values[[size]] + rises[[2]], size + 1)
  }
  term_ops(term, values, output)
}

# A row for each term, the strongest first.
additive_ranking <- function(terms, link) {
  own <- link$terms[names(terms)]
  spread <- function(term, own) sqrt(stats::weighted.mean(own$values^2, term$n))
  table <- new_table(
    term = as.character(names(terms)), column = pluck_all(terms, "column", ""),
    with = vapply(terms, function(term) term[["with"]] %||% NA_character_, "", USE.NAMES = FALSE),
    effect = as.double(Map(spread, terms, own)),
    df = vapply(own, function(own) sum(own$freedoms), 0, USE.NAMES = FALSE),
    evidence = pluck_all(own, "evidence", 0)
  )
  take_rows(table, order(-table$effect))
}

# A row for each node that has rows, or that a curve passes through.
additive_shapes <- function(terms, link) {
  none <- new_table(
    term = character(), x = double(), level = "", with = "", unit = "", n = 0, effect = 0, error = 0
  )
  stack_tables(c(list(none), Map(function(name, term, own) {
    table <- rlang::inject(new_table(
      term = name, !!!node_places(term), unit = term[["unit"]] %||% NA_character_, n = term$n,
      effect = own$values,
      error = own$errors
    ))
    take_rows(table, term$n > 0 | seq_along(term$n) <= length(term[["knots"]]))
  }, names(terms), terms, link$terms[names(terms)])))
}

# Where a term's nodes are: at an `x` on a curve, or at a `level`, for a pair `with` another.
node_places <- function(term) {
  switch(term$type,
    curve = list(
      x = c(term$knots, replace(term$special, is.infinite(term$special), NA), NA),
      level = c(rep(NA, length(term$knots)), distinct_numbers(term$special), "(missing)")
    ),
    steps = list(
      x = c(NA, term$special, NA), level = c(NA, distinct_numbers(term$special), "(missing)")
    ),
    levels = list(
      level = c(term$labels, unused_label("(rare)", term$keys), missing_label(term$keys))
    ),
    pair = {
      labels <- lapply(term$axes, axis_labels)
      list(level = rep(labels[[1]], each = length(labels[[2]])), with = labels[[2]])
    }
  )
}
