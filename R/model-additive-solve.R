# Fitting an additive model's terms to some rows; see src/core/additive/.
#
# `rows` has the `family`, `outcome`, `weights` and any `offsets`; the `least_dispersion`, if that
# is to be learned; and any `grouping`. A fit has the `dispersion`, and `links`: one, or one a
# class. Each link has its `intercept`, and by name the `values` and `variances` of its `terms`.

# A log variance is expected within about two of the mean of its kind.
variance_pooling <- 0.25

# The fit with no terms.
null_additive <- function(rows) solve_additive(list(), rows, list(dispersion = 1))

null_links <- function(rows) {
  mean_of <- function(x) sum(rows$weights * x) / sum(rows$weights)
  y <- rows$outcome
  mean <- mean_of(y)
  intercepts <- switch(rows$family,
    gaussian = mean,
    binomial = stats::qlogis(min(max(mean, 1e-12), 1 - 1e-12)),
    poisson = log(max(mean, 1e-300) / mean_of(exp(rows$offsets %||% 0))),
    multinomial = log(pmax(c(sum_by_group(cbind(rows$weights), y + 1, rows$n_classes)), 1e-6))
  )
  lapply(intercepts, function(intercept) list(intercept = intercept, terms = list()))
}

# Goes on from a `fit`. A term that it lacks starts flat, with a small variance, so that correlated
# terms take up what they share together.
solve_additive <- function(terms, rows, fit, learns_variances = TRUE, most_sweeps = 40,
                           tolerance = 0.02) {
  # The solver moves an intercept only along with a term.
  if (length(terms) == 0) fit$links <- null_links(rows)
  links <- lapply(fit$links, function(link) {
    small <- 1 / sum(link$curvatures)
    starts <- Map(function(term, start) {
      variances <- term$variance %||% rep(small, length(term$kinds))
      start %||% list(values = double(length(term$n)), variances = variances)
    }, terms, link$terms[names(terms)])
    list(intercept = link$intercept, terms = starts)
  })
  rules <- c(rows, list(
    dispersion = fit$dispersion, learns_variances = learns_variances, pooling = variance_pooling,
    most_sweeps = most_sweeps, tolerance = tolerance
  ))
  fit <- backfit_cpp(terms, links, rules, thread_count())
  for (k in seq_along(fit$links)) names(fit$links[[k]]$terms) <- names(terms)
  fit
}

# Rows of a group tell less than as many independent ones, and least about what they have in common.
# Gives the `terms`, each with the `dispersion` that the groups show, and their `fit`.
solve_in_groups <- function(terms, rows, fit) {
  for (round in seq_len(if (is.null(rows$grouping)) 0 else 2)) {
    fit <- solve_additive(terms, rows, fit, most_sweeps = 3 * round - 2)
    terms <- with_dispersions(terms, rows, fit)
  }
  list(terms = terms, fit = solve_additive(terms, rows, fit))
}

with_dispersions <- function(terms, rows, fit) {
  found <- lapply(fit$links, function(link) {
    as.double(group_dispersions_cpp(terms, link, rows$grouping, thread_count()))
  })
  Map(replace, terms, "dispersion", Reduce(`+`, found) / length(found))
}

# `copies` says how many like rows each stands for.
row_grouping <- function(group, copies) {
  if (!is.null(group)) {
    groups <- as.integer(vctrs::vec_group_id(comparable(group)))
    list(
      groups = groups, order = order(groups), copies = rep_len(as.double(copies), length(groups))
    )
  }
}

# Something of each term, added over the links.
sum_over_links <- function(fit, measure) {
  Reduce(`+`, lapply(fit$links, function(link) vapply(link$terms, measure, 0)))
}

# What the term's shape is worth, in units of chi-square.
term_strength <- function(own) {
  sum(own$masses * (own$values - stats::weighted.mean(own$values, own$masses))^2)
}

# The fit without some terms' average, which stays in the intercept when they are left out.
without_terms <- function(fit, names) {
  fit$links <- lapply(fit$links, function(link) {
    for (own in link$terms[names]) {
      link$intercept <- link$intercept + stats::weighted.mean(own$values, own$masses)
    }
    link$terms[names] <- NULL
    link
  })
  fit
}
