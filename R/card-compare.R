#' Compare two scorecards on the same rows
#'
#' Use this to decide whether a new card should replace the one in use. It tests whether the new
#' card ranks the rows better, by the paired test of [test_auc()], and shows whom each card would
#' approve. The swap sets, as in [swap_set()], are the applicants whom only one of the cards
#' approves: they are all that would change.
#'
#' Rows without an outcome count as applicants, but not in the test or the event rates.
#'
#' A card looks too good on its own training rows. So the result says whether `data` is a card's
#' training table, or could contain it, judging by the counts of rows in the card's bins. It cannot
#' detect a partial overlap.
#'
#' @param old,new Scorecards for two classes, fitted or from [read_card()], with the same outcome.
#' @param data Rows with the outcome, as a data frame or a path.
#' @param points,probability,approval The cut-off; give one of the three. `points` is the lowest
#'   score that is approved, and `probability` the highest probability: one number for both cards,
#'   or two for `old` and `new`. `approval` is the largest share of the rows that each card
#'   approves, with equal scores kept together. By default `approval` is 0.8.
#' @param weights Weights for `data`, as in [gains_table()].
#' @param group A column, such as a client's key, whose rows are not independent. By default the
#'   cards' own `group`, if `data` has it.
#' @param outcome,event The outcome's column and its bad value, if neither card knows them.
#' @inheritParams gains_table
#' @return A `prepline_comparison`: a list of data frames, which `tidy()` also gives.
#'
#'   * `test`: the AUC (see [metric_auc()]) of `new` and `old` and their `difference`, as from
#'     [test_auc()]. It is computed from the points, or from the probabilities if you gave
#'     `probability`.
#'   * `cards`: each card's `cutoff`, its `approval_rate`, the `bad_rate` of the approved, and in
#'     `rows` whether `data` looks like its training rows.
#'   * `swaps`: for each `set`, its `n` applicants, the `known` outcomes, `events` and `rate`.
#'   * `curve`: each card's `bad_rate` at each `approval_rate`, which `plot()` draws.
#' @examplesIf requireNamespace("modeldata", quietly = TRUE)
#' loans <- modeldata::credit_data
#' old <- fit_scorecard(Status ~ Seniority + Home + Income, loans[1:3000, ], event = "bad")
#' new <- fit_scorecard(Status ~ ., loans[1:3000, ], event = "bad")
#' comparison <- compare_cards(old, new, loans[-(1:3000), ], approval = 0.7)
#' comparison
#' plot(comparison)
#' @export
compare_cards <- function(old, new, data, points = NULL, probability = NULL, approval = NULL,
                          weights = NULL, group = NULL, outcome = NULL, event = NULL,
                          tables = NULL) {
  cards <- list(old = as_fit(old, "scorecard"), new = as_fit(new, "scorecard"))
  lapply(cards, check_two_classes, "A comparison")
  rule <- cutoff_rule(points, probability, approval)
  check_given(data)
  also <- unlist(lapply(rlang::enquos(weights, group, outcome), mentioned_names))
  frames <- lapply(cards, function(card) {
    fit_table(card$recipe, data, c(also, card$recipe$design$group))
  })
  recipes <- lapply(Filter(has_record, cards), `[[`, "recipe")
  data <- frames[[c(rev(names(recipes)), "new")[[1]]]]
  check_table(data)
  is_event <- compared_classes(recipes, frames, rlang::enquo(outcome), event)
  weights <- shared_weights(cards, frames, if (!missing(weights)) rlang::enquo(weights))
  group <- if (missing(group)) {
    utils::head(intersect(unlist(lapply(recipes, function(x) x$design$group)), names(data)), 1)
  } else {
    column_names(rlang::enquo(group), names(data))
  }
  if (length(group) > 0) check_string(group)
  check_has_columns(names(data), group, "data")
  type <- if (rule$by == "probability") "prob" else "points"
  tables <- tables_by_card(cards, tables)
  # Higher is riskier.
  sign <- if (type == "prob") 1 else -1
  risks <- Map(function(card, frame, tables) {
    sign * predict(card, frame, type, training = if_recognised, tables = tables)
  }, cards, frames, tables)
  test <- test_auc(
    is_event, rev(risks), weights = weights, na_rm = TRUE,
    group = if (length(group) > 0) column_of(data, group)
  )
  weights <- plain_weights(weights)
  counts <- weights * cbind(1, !is.na(is_event), is_event %in% 1)
  curves <- lapply(risks, approval_curve, counts)
  limits <- if (rule$by == "approval") {
    vapply(curves, function(x) max(x$risk[x$approval_rate <= rule$value + 1e-12], -Inf), 0)
  } else {
    sign * rep_len(rule$value, 2)
  }
  set <- 1L + (risks$new > limits[[2]]) + 2L * (risks$old > limits[[1]])
  sums <- sum_by_group(counts, set, 4)
  approved <- sums[c(1, 1), ] + sums[2:3, ]
  structure(class = "prepline_comparison", by = rule$by, group = group, n_rows = nrow(data), list(
    test = test,
    cards = new_table(
      card = names(cards), cutoff = sign * limits, approval_rate = approved[, 1] / sum(weights),
      bad_rate = or_else(approved[, 3] / approved[, 2], NA_real_),
      rows = unlist(Map(training_overlap, cards, frames, list(counts[, 2]), tables))
    ),
    swaps = new_table(
      set = swap_names, n = sums[, 1], known = sums[, 2], events = sums[, 3],
      rate = or_else(sums[, 3] / sums[, 2], NA_real_)
    ),
    curve = stack_tables(Map(function(curve, card) {
      at <- !duplicated(ceiling(curve$approval_rate * 500), fromLast = TRUE)
      new_table(card = card, approval_rate = curve$approval_rate[at], bad_rate = curve$bad_rate[at])
    }, curves, names(cards)))
  ))
}

cutoff_rule <- function(points, probability, approval) {
  given <- without_nulls(list(points = points, probability = probability, approval = approval))
  if (length(given) == 0) given <- list(approval = 0.8)
  if (length(given) > 1) {
    stop_prepline("argument", "Give only one of {.or {.arg {names(given)}}}.")
  }
  by <- names(given)
  value <- given[[1]]
  if (!length(value) %in% c(1, if (by != "approval") 2)) {
    stop_argument(
      by, if (by == "approval") "one share" else "one number, or one for each card", value
    )
  }
  range <- if (by == "points") c(-Inf, Inf) else c(0, 1)
  for (x in value) check_number(x, min = range[[1]], max = range[[2]], arg = by)
  list(by = by, value = as.double(value))
}

# The outside tables for each card that reads any. If neither does, both get them, and refuse them.
tables_by_card <- function(cards, tables) {
  takes <- vapply(cards, function(card) {
    any(vapply(card$program$steps, function(step) !is.null(step$data[["table"]]), TRUE))
  }, TRUE)
  lapply(takes | !any(takes), function(is_taker) if (is_taker) tables)
}

# Whether each row is an event, which all the `recipes` that know their outcome must agree on.
compared_classes <- function(recipes, frames, outcome, event) {
  if (length(recipes) == 0) {
    outcome <- column_names(outcome, names(frames[[1]]))
    if (!rlang::is_string(outcome)) {
      stop_argument("outcome", "a column of `data`, since neither card knows its own", outcome)
    }
    source <- start_fit(
      formula_of(outcome, NULL), frames[[1]], list(), rlang::quo(NULL), event
    )$source
    check_stated_outcome(source_outcome(source), event)
    return(as.integer(source_truth(source)) - 1L)
  }
  if (!rlang::quo_is_null(outcome) || !is.null(event)) {
    stop_prepline("argument", "Leave {.arg outcome} and {.arg event} out, since a card knows them.")
  }
  classes <- Map(function(recipe, frame) {
    check_has_columns(names(frame), recipe$outcome$column, "data")
    sample_classes(recipe, frame)
  }, recipes, frames[names(recipes)])
  if (!identical(classes[[1]], classes[[length(classes)]])) {
    stop_prepline("outcome", c(
      "The cards have different outcomes or events, so no one test suits both.",
      i = "Fit both to the same outcome, or compare their scores with {.fn test_auc}."
    ))
  }
  classes[[1]]
}

# The weights that are given, or else those of whichever card was fitted with some.
shared_weights <- function(cards, frames, weights) {
  found <- Map(function(card, frame) sample_weights(card$recipe, frame, weights), cards, frames)
  uneven <- Filter(function(x) any(plain_weights(x) != 1), found)
  if (length(uneven) == 2 && !identical(uneven[[1]], uneven[[2]])) {
    stop_argument("weights", "given, since the cards were fitted with different ones", NULL)
  }
  c(uneven, found)[[1]]
}

# What approving up to each distinct `risk` gives. `counts` has applicants, known outcomes and
# events.
approval_curve <- function(risk, counts) {
  distinct <- sort(unique(risk[counts[, 1] > 0]))
  sums <- sum_by_group(counts, match(risk, distinct, 1L), length(distinct))
  new_table(
    risk = distinct, approval_rate = cumsum(sums[, 1]) / sum(sums[, 1]),
    bad_rate = or_else(cumsum(sums[, 3]) / cumsum(sums[, 2]), NA_real_)
  )
}

# What rows with these `known` weights are to a card. Its training rows can be among them only if no
# bin has fewer rows than it had then.
training_overlap <- function(card, data, known, tables) {
  if (!has_record(card)) {
    return("unknown")
  }
  program <- row_program(card, card$recipe$program)
  rows <- suppressMessages(predict_program(program, data, training = FALSE, tables = tables))
  rows <- as.integer(unlist(as_columns(rows), use.names = FALSE))
  n <- sum_by_group(cbind(rep_len(known, length(rows))), rows, nrow(card$table))
  excess <- (c(sum(known), n[-1]) - card$table$n) / card$table$n[[1]]
  # The counts say nothing under other weights than the fit's, nor of the rows before a refit.
  is_uncounted <- !isFALSE(card$recipe$weights) || any(!known %in% 0:1) || !is.null(card[["refit"]])
  size <- nrow(data) - card$recipe$n_rows
  if (size == 0 && max(abs(excess)) < 1e-9) {
    if (is_read_card(card)) "reference" else "training"
  } else if (is_read_card(card)) {
    "unknown"
  } else if (min(excess) > -1e-9 || (size >= 0 && is_uncounted)) {
    "could hold training"
  } else {
    "other"
  }
}

# For an outcome that the user names, since the card does not know it.
check_stated_outcome <- function(outcome, event) {
  check_card_outcome(outcome, event)
  if (outcome$type != "binary") stop_argument("outcome", "a column of two classes", outcome$column)
}
