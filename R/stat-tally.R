# Fits to scored rows, or to the tally of them that tally_rows() gives.

# The level stretches of the isotonic regression, ascending.
isotonic_pools <- function(rows) new_data_frame(fit_isotonic_cpp(rows, thread_count()))

# Whether the classes meet at one score at most, so that a logistic fit has no finite slope.
is_separated <- function(tally) {
  events <- range(which(tally$events > 0))
  others <- range(which(tally$others > 0))
  events[[2]] <= others[[1]] || others[[2]] <= events[[1]]
}

# Each row's class is doubted by Laplace's rule of succession, as Platt did. The doubt is counted in
# rows of information, whose weights in the two classes are `units`.
smoothed_tally <- function(tally, units = c(1, 1)) {
  events <- tally$events / units[[1]]
  others <- tally$others / units[[2]]
  moved <- others / (sum(others) + 2) - events / (sum(events) + 2)
  list(
    score = tally$score, events = (events + moved) * units[[1]],
    others = (others - moved) * units[[2]]
  )
}

tally_deviance <- function(tally, link) {
  -2 * sum((tally$events + tally$others) * stats::plogis(link, log.p = TRUE) - tally$others * link)
}

# A logistic regression on the columns of `x`, the first of which is the intercept's.
fit_tally <- function(tally, x, offset = 0, non_negative = FALSE) {
  n <- tally$events + tally$others
  start <- stats::qlogis(sum(tally$events) / sum(n)) - stats::median(offset)
  fit_logistic_cpp(function(coefficients) {
    link <- drop(x %*% coefficients) + offset
    list(
      deviance = tally_deviance(tally, link),
      gradient = drop(crossprod(x, tally$events - n * stats::plogis(link))),
      information = crossprod(x, x * (n * stats::dlogis(link)))
    )
  }, c(start, double(ncol(x) - 1)), 0, non_negative)
}
