# Whether a change to a column would help a linear model. A column alone cannot tell: bending one of
# two close columns may fit it better to the outcome, and still ruin their difference.

most_judged_together <- 100

# In chi-square, about the most that chance would gain.
least_gain <- 4

# For each of the `ops`, which replace one number each, whether it clearly improves a regression on
# the numeric predictors. With no outcome none does.
ops_that_help <- function(source, ops) {
  helps <- logical(length(ops))
  if (length(ops) == 0 || is.null(source_outcome(source)$type)) {
    return(helps)
  }
  changed <- op_outputs(ops)
  columns <- live_columns(source)
  columns <- union(columns[source_kinds(source, columns) == "number"], changed)
  # Neighbours are judged together, so that a wide table costs little and still leaves a residual.
  size <- max(1, min(most_judged_together, source$table$n_rows %/% 3))
  for (block in split(columns, (seq_along(columns) - 1) %/% size)) {
    at <- which(changed %in% block)
    if (length(at) > 0) helps[at] <- judge_changes(source, block, ops[at])
  }
  helps
}

# Each change is tried in turn, with the earlier ones that helped.
judge_changes <- function(source, columns, ops) {
  places <- match(op_outputs(ops), columns)
  others <- hidden_names(paste("changed", seq_along(ops)), source)
  ops <- Map(function(op, name) replace(op, "output", name), ops, others, USE.NAMES = FALSE)
  source <- with_standard_columns(source_with_columns(source, ops), c(columns, others))
  regress <- if (source_outcome(source)$type == "binary") logistic_regression else least_squares
  regression <- regress(source, columns, others)
  worth <- source_effective_size(source) / source_weight(source)
  chosen <- seq_along(columns)
  least <- regression$loss(chosen)
  for (k in seq_along(others)) {
    tried <- replace(chosen, places[[k]], length(columns) + k)
    found <- regression$loss(tried)
    is_gain <- isTRUE(worth * (least - found) > least_gain)
    if (is_gain && !is_redundant(regression$products, tried, places[[k]])) {
      chosen <- tried
      least <- found
    }
  }
  chosen[places] != places
}

# If the other columns nearly determine the changed one, a model would use only the change itself,
# with a huge coefficient that rests on a few rows.
is_redundant <- function(products, chosen, place) {
  row <- 1 + chosen[[place]]
  left <- function(by) {
    products[[row, row]] - explained_squares(products, products[, row, drop = FALSE], by)
  }
  left(chosen[-place]) < 0.01 * left(integer())
}

# Whatever is not finite counts as the mean.
with_standard_columns <- function(source, columns) {
  moments <- source_moments(source, columns)
  scale <- sqrt(moments$squares / moments$n)
  is_usable <- is.finite(scale) & scale > 0
  # Rows of no weight are in no count, and may hold anything.
  is_plain <- is_usable & moments$infinite == 0 & !isTRUE(source$design$weights$has_zeros)
  center <- ifelse(is_usable, moments$mean, 0)
  ops <- Map(function(column, center, scale, is_plain, has_gaps) {
    if (is_plain) {
      return(c(list(op_affine(column, center, scale)), if (has_gaps) list(op_fill(column, 0))))
    }
    formula <- quote(coalesce((x - center) * factor + 0 * x, 0))
    list(op_formula(column, formula, x = column, center = center, factor = 1 / scale))
  }, columns, center, replace(scale, !is_usable, Inf), is_plain, moments$missing > 0)
  source_with_ops(source, unlist(unname(ops), recursive = FALSE))
}

# These two give the `products` of a constant, the `columns` and the `others`; and the `loss`, a
# function of positions among those columns, which is the deviance on them but for a constant.
# Several classes are regressed one by one.
least_squares <- function(source, columns, others) {
  outcome <- source_outcome(source)
  targets <- if (outcome$type == "numeric") {
    list(outcome_op(outcome))
  } else {
    lapply(utils::head(order(-outcome$weights), 10), class_indicator, outcome)
  }
  names <- hidden_names(paste("target", seq_along(targets)), source)
  targets <- Map(function(op, name) replace(op, "output", name), targets, names)
  all <- c(columns, others, names)
  terms <- new_terms(c(1, seq_along(all)), rep(0:1, c(1, length(all))), 0)
  source <- source_with_columns(source, targets)
  products <- source_products(source, all, terms, complete_rows = TRUE)
  y <- 1 + match(names, all)
  total <- diag(products)[y]
  loss <- function(chosen) {
    left <- total - explained_squares(products, products[, y, drop = FALSE], chosen)
    products[[1]] * sum(log(pmax(left, 1e-12 * total)))
  }
  list(products = products, loss = loss)
}

class_indicator <- function(class, outcome) {
  op <- outcome_op(outcome)
  op[c("kind", "values")] <- list("number", as.double(op$values == class))
  op[names(op) != "levels"]
}

# The deviance is taken to be quadratic about the fit on the unchanged columns.
logistic_regression <- function(source, columns, others) {
  ridge <- source_weight(source) / source_effective_size(source) / 100
  # The last pass takes one more step of Newton's, so the fit need only come near.
  tolerance <- if (source$table$n_rows >= 1e5) 1e-3 else 0
  fit_from <- function(start, thinning) {
    evaluate <- function(coefficients) source_logistic(source, columns, coefficients, thinning)
    fit_logistic_cpp(evaluate, start, ridge, FALSE, tolerance)
  }
  fit <- fit_from(logistic_start(source, length(columns), fit_from), 1)
  at <- c(fit$coefficients, double(length(others)))
  sums <- source_logistic(source, c(columns, others), at)
  working <- sums$information %*% at + sums$gradient
  loss <- function(chosen) -explained_squares(sums$information, working, chosen)
  list(products = sums$information, loss = loss)
}

# The intercept comes first in `products`. The small ridge lets columns be copies.
explained_squares <- function(products, targets, chosen) {
  rows <- c(1, 1 + chosen)
  ridge <- diag(1e-10 * max(diag(products)[rows]), length(rows))
  root <- chol(products[rows, rows] + ridge)
  colSums(backsolve(root, targets[rows, , drop = FALSE], transpose = TRUE)^2)
}
