# A master scale, tested on each held-out table.

judge_grades <- function(x, scale, samples, limits) {
  if (!identical(recipe_of(x)$outcome$type, "binary")) {
    stop_argument("grades", "NULL unless the outcome has two classes", scale)
  }
  check_has_scale(x, "A master scale")
  ons <- Filter(function(on) !on$is_part && length(on$at) > 0, held_samples(samples))
  checks <- c("Calibration of grades", "Concentration of grades")
  if (length(ons) == 0) {
    verdicts <- Map(unjudged, checks, c(0, limits$concentration), no_outcomes)
    return(list(verdicts = stack_tables(verdicts)))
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

# Some small grade is nearly always far out by chance, so the figure counts only those that are
# also rejected.
judge_grade_rates <- function(on, check, tolerance, fit) {
  x <- take_rows(fit$table, fit$table$n > 0)
  is_hopeful <- x$rejected & x$observed > (1 + tolerance) * x$probability
  worst <- take_rows(x, order(!is_hopeful, x$p_value)[[1]])
  finding <- sprintf(
    "%s The most doubtful is grade %s, with a rate of %s against its probability of %s.",
    if (any(is_hopeful)) {
      "Some grades have clearly more events than they should."
    } else {
      "No grade has clearly more events than it should."
    },
    worst$grade, format_percent(worst$observed), format_percent(worst$probability)
  )
  outcome_verdict(check, on, "grades", sum(is_hopeful), 0, finding, TRUE)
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
