# A master scale, tested on each held-out table.

judge_grades <- function(x, scale, samples, limits) {
  if (!identical(recipe_of(x)$outcome$type, "binary")) {
    stop_argument("grades", "NULL unless the outcome has two classes", scale)
  }
  check_has_scale(x, "A master scale")
  ons <- Filter(function(on) !on$is_part && length(on$at) > 0, held_samples(samples))
  checks <- c("Calibration of grades", "Concentration of grades")
  if (length(ons) == 0) {
    return(list(verdicts = unjudged(checks, c(limits$calibration, limits$concentration), no_outcomes)))
  }
  fits <- lapply(ons, function(on) {
    weights <- slice_weights(on$rows$counts[, 1], on$at, on$rows$is_sampling)
    fit_grades(
      on$rows$outcome[on$at] == 1, on$predicted[on$at], scale = scale, weights = weights,
      group = several_groups(on$rows, on$at), alpha = limits$alpha
    )
  })
  calibration <- Map(judge_grade_rates, ons, checks[[1]], limits$calibration, fits)
  concentration <- Map(function(on, fit) {
    on$score <- as.integer(predict(fit, on$predicted))
    judge_concentration(on, checks[[2]], limits$concentration, "grade")
  }, ons, fits)
  list(
    verdicts = stack_tables(c(calibration, concentration)),
    fits = rlang::set_names(fits, pluck_all(ons, "name", ""))
  )
}

# A small grade's rate is often far out by chance, so the worst is that with the least p-value.
judge_grade_rates <- function(on, check, threshold, fit) {
  x <- take_rows(fit$table, fit$table$n > 0)
  x$excess <- x$observed / x$probability - 1
  x <- take_rows(x, order(!(x$rejected & x$excess > threshold), x$p_value)[[1]])
  finding <- sprintf(
    "The most doubtful grade is %s, with an event rate of %s against its probability of %s.",
    x$grade, format_percent(x$observed), format_percent(x$probability)
  )
  outcome_verdict(check, on, x$excess, threshold, finding, x$rejected)
}

grades_section <- function(grades) {
  fits <- grades[["fits"]]
  if (length(fits) > 0) {
    tables <- lapply(fits, function(fit) with_bars(fit$table, "share"))
    names(tables) <- sprintf(
      "%s (held out): Herfindahl index %.3f", names(fits), pluck_all(fits, "herfindahl", 0)
    )
    c(list("The p-values are from the Jeffreys test of whether a probability is too low."), tables)
  }
}
