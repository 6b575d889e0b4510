# The checks behind the verdicts. Most judge one sample `on`, as watch_samples() makes it.

fewest_of_class <- 30
fewest_rows <- 100

sample_size <- function(on, at) effective_size(on$rows$counts[at, 1], on$rows$is_sampling)

has_enough_outcomes <- function(on) {
  if (on$rows$is_number) {
    return(sample_size(on, on$at) >= fewest_rows)
  }
  is_event <- on$rows$outcome[on$at] == 1
  min(sample_size(on, on$at[is_event]), sample_size(on, on$at[!is_event])) >= fewest_of_class
}

outcome_verdict <- function(check, on, ...) {
  on$n <- sum(on$rows$counts[on$at, 1])
  new_verdict(check, on, ..., is_enough = has_enough_outcomes(on))
}

# These tests are approximate, so a few rows cannot fail them either.
rows_verdict <- function(check, on, measure, figure, threshold, finding, is_sure) {
  is_enough <- sample_size(on, on$all) >= fewest_rows
  new_verdict(check, on, measure, figure, threshold, finding, is_sure && is_enough, is_enough)
}

# The `name` and `value` of the measure of ranking, and the `error` of a sample like this one if the
# true figure were some `x`. The sample's own error would be least just when it is lucky.
ranking_of <- function(on) {
  truth <- on$rows$outcome[on$at]
  score <- on$predicted[on$at]
  weights <- on$rows$counts[on$at, 1]
  name <- if (on$rows$is_number) "rank correlation" else "Gini"
  if (length(unique(truth)) < 2) {
    return(list(name = name, value = NA_real_, error = function(x) NA_real_))
  }
  group <- several_groups(on$rows, on$at)
  if (on$rows$is_number) {
    ranks <- cbind(weighted_ranks(truth, weights), weighted_ranks(score, weights))
    value <- or_else(stats::cov.wt(ranks, weights, cor = TRUE)$cor[1, 2], 0)
    size <- if (is.null(group)) sample_size(on, on$at) else length(unique(group))
    # Bonett and Wright's variance.
    error <- function(x) (1 - min(x^2, 0.99)) * sqrt((1 + x^2 / 2) / max(size - 3, 1e-9))
    return(list(name = name, value = value, error = error))
  }
  if (on$rows$is_sampling) weights <- sampling_weights(weights)
  test <- test_auc(truth == 1, score, weights = weights, group = group, method = "delong")
  sizes <- vapply(0:1, function(class) sample_size(on, on$at[truth == class]), 0)
  list(
    name = name, value = 2 * test$estimate - 1,
    error = function(x) max(gini_error(x, sizes), 2 * test$std_error)
  )
}

gini_error <- function(gini, sizes) {
  auc <- min((1 + gini) / 2, 1)
  2 * sqrt(auc * (1 - auc) * auc_shape(auc, sizes))
}

beyond_chance <- function(gap, error, on) gap > stats::qnorm(1 - on$rows$limits$alpha) * error

judge_ranking <- function(on, check, threshold) {
  x <- ranking_of(on)
  is_low <- isTRUE(x$value < threshold)
  finding <- sprintf(
    "The score ranks the rows %s: its %s is %.2f, and at least %s is asked.",
    if (is_low) "poorly" else "well enough", x$name, x$value, threshold
  )
  outcome_verdict(
    check, on, x$name, x$value, threshold, finding,
    beyond_chance(threshold - x$value, x$error(threshold), on), is_floor = TRUE
  )
}

# The ranking that later samples are compared with.
development_ranking <- function(x, samples, crossed) {
  part <- Find(function(part) part$source == "training", samples$parts)
  on <- c(crossed, if (!is.null(part$look$score)) watch_samples(part, part$whole))
  if (length(on) > 0) {
    where <- if (length(crossed) > 0) "in cross-validation" else "on the training rows"
    return(c(ranking_of(on[[1]]), where = where))
  }
  statistics <- x[["statistics"]]
  if (!is.null(statistics[["gini"]]) && has_record(x)) {
    sizes <- c(statistics$events, statistics$n - statistics$events)
    error <- function(gini) gini_error(gini, sizes)
    list(value = statistics$gini, error = error, where = "on the training rows")
  }
}

judge_drop <- function(on, check, threshold, start) {
  if (!isTRUE(start$value > 0)) {
    return(unjudged(check, threshold, "This check needs training rows that the score can rank."))
  }
  x <- ranking_of(on)
  drop <- 1 - x$value / start$value
  finding <- sprintf(
    "The %s went from %.2f %s to %.2f here, a %s of %.0f%%.", x$name, start$value, start$where,
    x$value, if (isTRUE(drop < 0)) "gain" else "loss", 100 * abs(drop)
  )
  error <- sqrt(x$error(start$value)^2 + start$error(start$value)^2)
  outcome_verdict(
    check, on, "share lost", drop, threshold, finding,
    beyond_chance(start$value - x$value, error, on)
  )
}

# The actual and the expected mean outcome of some rows.
sample_means <- function(on) {
  mean_of <- function(x) stats::weighted.mean(x[on$at], on$rows$counts[on$at, 1])
  c(mean_of(on$rows$outcome), if (on$has_scale) mean_of(on$predicted) else NA)
}

judge_calibration <- function(on, check, threshold) {
  if (!on$has_scale) {
    return(unjudged(check, threshold, "The card has no scale, so it gives no probabilities."))
  }
  x <- calibration_gap(on$at, on$rows, on$predicted)
  means <- sample_means(on)
  is_number <- on$rows$is_number
  unit <- if (means[[2]] < 0.5) "the predicted rate" else "the predicted rate of non-events"
  means <- if (is_number) sprintf("%.4g", means) else format_percent(means)
  finding <- sprintf(
    paste(
      "The %s was %s, and %s was predicted. Over the low, middle and high predictions, the",
      "typical miss is %.0f%% of %s."
    ),
    if (is_number) "mean outcome" else "event rate", means[[1]], means[[2]], 100 * x$gap,
    if (is_number) "the outcome's standard deviation" else unit
  )
  outcome_verdict(check, on, "relative miss", x$gap, threshold, finding, x$is_alarm)
}

judge_score_psi <- function(on, check, threshold) {
  psi <- on$period$psi
  finding <- sprintf(
    "The scores are spread %s in training (PSI %.3f).",
    if (psi > threshold) "otherwise than" else "much as", psi
  )
  rows_verdict(check, on, "PSI", psi, threshold, finding, on$period$drift)
}

judge_column_psi <- function(on, check, threshold) {
  x <- take_rows(on$columns, order(!on$columns$drift, -on$columns$psi))
  named <- function(at) list_columns(x$column[at], sprintf("PSI %.3f", x$psi[at]))
  finding <- if (x$drift[[1]]) {
    sprintf("These have drifted since training: %s.", named(x$drift))
  } else {
    sprintf("The column that has moved most since training is %s.", named(1))
  }
  rows_verdict(check, on, "PSI", x$psi[[1]], threshold, finding, x$drift[[1]])
}

judge_new_values <- function(on, check, threshold) {
  x <- take_rows(on$columns, !is.na(on$columns$new_values))
  finding <- if (nrow(x) > 0) {
    details <- paste0(x$new_values, "; ", format_percent(x$unseen), " of rows")
    sprintf("These hold codes that training never saw: %s.", list_columns(x$column, details))
  } else {
    "No column has a common code or level that training never saw."
  }
  rows_verdict(check, on, "columns", nrow(x), threshold, finding, TRUE)
}

judge_order <- function(on, check, threshold) {
  weights <- on$rows$counts[on$at, 1]
  tenth <- pmax(ceiling(10 * weighted_ranks(on$predicted[on$at], weights) - 1e-9), 1)
  # Any of the 45 pairs of tenths could be the one that is out of order.
  limits <- replace(on$rows$limits, "alpha", on$rows$limits$alpha / 45)
  rows <- drift_rows(
    rep(1L, length(tenth)), "", weights, on$rows$outcome[on$at], on$rows$is_number, limits
  )
  count <- sum(reversed_bins(rows, measure_drift(rows, tenth, rep(1, 10))$bins, 1:10))
  finding <- if (count > 0) {
    sprintf("Of ten bands of the score, %d have outcomes clearly in the wrong order.", count)
  } else {
    "Over ten bands of the score, a higher prediction never has a clearly lower outcome."
  }
  reversed <- on$columns$column[which(on$columns$reversed > 0)]
  if (length(reversed) > 0) {
    finding <- sprintf("%s Some bins have changed order in: %s.", finding, list_some(reversed))
  }
  outcome_verdict(check, on, "bands", count, threshold, finding, TRUE)
}

judge_turns <- function(card, check, threshold) {
  ranges <- by_segment(take_rows(card$table, which(card$table$lower < card$table$upper)), card)
  turns <- vapply(split(ranges, ranges$column), function(bins) {
    steps <- sign(diff(bins$points[order(bins$lower)]))
    sum(diff(steps[steps != 0]) != 0)
  }, 0)
  turns <- sort(turns[turns > 0], decreasing = TRUE)
  finding <- if (length(turns) > 0) {
    named <- list_columns(names(turns), count_of(turns, "turn"))
    sprintf("The points change direction along %s. Each needs a business reason.", named)
  } else {
    "Along every number, the points only rise or only fall."
  }
  on <- list(name = "the card", source = "training", n = card$table$n[[1]])
  new_verdict(check, on, "turns", max(turns, 0), threshold, finding, TRUE)
}

judge_concentration <- function(on, check, threshold, what = "score") {
  weights <- on$rows$counts[on$all, 1]
  share <- max(rowsum(weights, on$score[on$all])) / sum(weights)
  finding <- sprintf(
    "%s of the rows share the commonest %s%s.", format_percent(share), what,
    if (share > threshold) ", which cannot tell them apart" else ""
  )
  error <- sqrt(max(threshold * (1 - threshold), 0) / sample_size(on, on$all))
  is_sure <- beyond_chance(share - threshold, error, on)
  rows_verdict(check, on, "share of rows", share, threshold, finding, is_sure)
}

judge_leaks <- function(x, samples, check, limits) {
  is_number <- identical(recipe_of(x)$outcome$type, "numeric")
  measure <- if (is_number) "R-squared" else "IV"
  threshold <- if (is_number) limits$leak_r_squared else limits$leak_iv
  parts <- Filter(function(part) any(part$whole$bins$known > 0), unname(samples$parts))
  if (length(parts) == 0) {
    return(unjudged(check, threshold, "This check needs rows with two classes or a number."))
  }
  stack_tables(lapply(parts, function(part) {
    on <- watch_samples(part, part$whole)[[1]]
    bins <- take_rows(part$whole$bins, part$whole$bins$known > 0)
    strength <- vapply(split(bins, bins$column), column_strength, c(0, 0), on$rows, threshold)
    strength <- strength[, order(-strength[2, ], -strength[1, ]), drop = FALSE]
    is_leak <- strength[2, ] %in% 1 & sample_size(on, on$at) >= fewest_rows
    figures <- sprintf("%s %.2f", measure, strength[1, ])
    named <- function(at) list_columns(colnames(strength)[at], figures[at])
    finding <- if (any(is_leak)) {
      sprintf("Too good to be true: %s. Was it known before the outcome?", named(is_leak))
    } else {
      sprintf("The strongest column alone is %s.", named(1))
    }
    outcome_verdict(check, on, measure, strength[1, 1], threshold, finding, any(is_leak))
  }))
}

# The strength of one column's bins, and whether it is surely above the threshold.
column_strength <- function(bins, rows, threshold) {
  if (!rows$is_number) {
    others <- bins$known - bins$events
    if (min(sum(bins$events), sum(others)) <= 0) {
      return(c(NA, 0))
    }
    # Information value is the PSI between the two classes.
    return(unlist(stability(bins$events, others, replace(rows$limits, "psi", threshold))))
  }
  share <- spread_of(bins$rate, bins$known)^2 / outcome_variances(rows)
  df <- c(nrow(bins) - 1, sum(bins$known) - nrow(bins))
  is_sure <- all(df > 0) &&
    share > max(threshold, stats::qbeta(1 - rows$limits$alpha, df[[1]] / 2, df[[2]] / 2))
  c(share, is_sure)
}
