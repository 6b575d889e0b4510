# Results for the groups of rows that the user names, on all the held-out rows together.

# The `verdicts` on each value of a `column`, and the `table` of their figures.
judge_subgroups <- function(column, samples, limits) {
  check <- paste("Results by", column)
  is_usable <- function(part) part$source == "held out" && !is.null(part$look$score)
  parts <- Filter(is_usable, unname(samples$parts))
  joined <- function(f) vctrs::vec_c(!!!lapply(parts, f))
  outcome <- joined(function(part) part$whole$rows$outcome)
  if (all(is.na(outcome))) {
    return(list(verdicts = unjudged(check, NA_real_, no_outcomes)))
  }
  group <- subgroup_labels(column, joined(function(part) {
    check_has_columns(names(part$table), column, part$name)
    numbers_or_text(column_of(part$table, column))
  }))
  weights <- joined(function(part) part$whole$rows$counts[, 1])
  rows <- drift_rows(
    as.integer(group), levels(group), weights, outcome, parts[[1]]$whole$rows$is_number, limits
  )
  # A client may be in several tables, so the tables' own numbers for their groups will not do.
  if (all(vapply(parts, function(part) !is.null(part$whole$rows$group), TRUE))) {
    rows$group <- joined(function(part) as.character(column_of(part$table, samples$group)))
    rows$group <- match(rows$group, rows$group)
  }
  predicted <- joined(function(part) part$look$predicted)
  ons <- Map(function(label, at) {
    list(
      name = paste(column, "=", label), source = "held out", rows = rows, at = at,
      predicted = predicted, has_scale = parts[[1]]$look$has_scale
    )
  }, levels(group), known_by_sample(rows))
  ons <- Filter(function(on) length(on$at) > 0, ons)
  ranking <- stack_tables(lapply(ons, judge_ranking, check, limits$gini))
  calibration <- stack_tables(lapply(ons, judge_calibration, check, limits$calibration))
  means <- vapply(ons, sample_means, c(0, 0))
  table <- new_table(
    group = names(ons), n = ranking$n, actual = means[1, ], expected = means[2, ],
    gap = calibration$figure, calibration = calibration$verdict, gini = ranking$figure,
    discrimination = ranking$verdict
  )
  if (rows$is_number) names(table)[names(table) == "gini"] <- "rank_correlation"
  list(verdicts = stack_tables(list(ranking, calibration)), table = table)
}

# A category's values, or a number's quarters if it has many.
subgroup_labels <- function(column, x) {
  values <- sort(unique(x), method = "radix")
  if (is.numeric(x) && length(values) > 12) {
    cuts <- unique(stats::quantile(x[is.finite(x)], 1:3 / 4, names = FALSE, type = 1))
    labels <- interval_labels(cuts)
    place <- interval_numbers(x, cuts)
  } else {
    stop_past_limit(column, length(values), most_samples, "groups", "Merge the small ones.")
    labels <- if (is.numeric(x)) distinct_numbers(values) else values
    place <- match(x, values)
  }
  labels <- c(labels, unused_label("(missing)", labels))
  factor(or_else(place, length(labels)), seq_along(labels), labels)
}

subgroups_section <- function(groups) {
  tables <- without_nulls(lapply(groups, `[[`, "table"))
  if (length(tables) > 0) {
    note <- "These are the held-out rows with an outcome. A group whose rows are much alike has a
      lower Gini than the whole, even under a sound score."
    c(list(note), rlang::set_names(tables, paste("By", names(tables))))
  }
}
