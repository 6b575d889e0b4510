#' Allow for rejected applicants
#'
#' A card learns from the applicants who were accepted, since only they have an outcome, but it must
#' judge all applicants. Reject inference fits the card again under an assumption about how the
#' rejected ones would have done. This function does that, and shows what the assumption changed.
#'
#' | `method` | A rejected row is taken to be |
#' |---|---|
#' | `"fuzzy"` | Partly bad and partly good, at the card's own odds for it times `odds_ratio` |
#' | `"parcelling"` | The same, at the accepted rows' odds in its score band times `odds_ratio` |
#' | `"reweighting"` | Like the accepted rows that were as likely to be rejected, which weigh more |
#'
#' Parcelling gives each row its band's share of both outcomes, so nothing is drawn at random.
#' Reweighting forms its bands by a logistic model of rejection on the card's columns.
#'
#' The accepted rows cannot tell you the right `odds_ratio`. It is about 1 if the past decisions
#' used only what the card knows, and then inference does more harm than good. It is higher if they
#' used more, such as an interview. Try several values, or measure it on rejected applicants whose
#' outcomes you later learned.
#'
#' @section Inferred outcomes are no evidence:
#' The card's columns and bins, and the shape of each column's points, stay as they were learned
#' from the observed outcomes. Only each column's coefficient and the base points move, and only as
#' far as the assumption differs from the card: fuzzy inference with an `odds_ratio` of 1 changes
#' nothing. The new card's counts, rates, Gini and standard errors come from the observed outcomes
#' alone, and it prints its assumption. No table with made-up outcomes is returned.
#'
#' Do this after editing the bins, and before calibrating.
#'
#' @inheritParams gains_table
#' @param data The card's training rows together with the rejected ones, whose outcome is missing,
#'   as a data frame or a path.
#' @param method `"fuzzy"`, `"parcelling"` or `"reweighting"`; see the table.
#' @param odds_ratio How many times higher a rejected row's odds of the event are than those of a
#'   similar accepted row: 2 turns odds of 1 to 10 into 2 to 10. Reweighting takes none.
#' @param rejected A logical column or vector that marks the rejected rows. Give it if other rows
#'   lack an outcome too, such as offers that were not taken up. A known outcome is always used.
#' @param bands The number of bands, of about equally many accepted rows.
#' @return A `prepline_inference`: a list of the new `card` and three data frames, which `tidy()`
#'   also gives. `before` is the old card and `after` the new one.
#'
#'   * `points`: for each bin, the share of its rows that were `rejected`, its points `before` and
#'     `after`, and their `change`.
#'   * `rates`: for the accepted rows, the rejected ones and both, `n`, the `observed` event rate,
#'     the rate with the `assumed` outcomes, and the mean probability `before` and `after`.
#'   * `approvals`: at each `cutoff` among all the rows, the approval rate and the predicted bad
#'     rate of the approved rows, before and after.
#' @examples
#' applicants <- transform(infert, case = ifelse(spontaneous == 2 & age > 28, NA, case))
#' card <- fit_scorecard(case ~ spontaneous + induced, applicants)
#' inferred <- infer_rejects(card, applicants, odds_ratio = 3)
#' inferred
#' tidy(inferred$card)
#' @export
infer_rejects <- function(card, data, method = "fuzzy", odds_ratio = 2, rejected = NULL,
                          bands = 10, cutoffs = NULL, weights = NULL, tables = NULL) {
  card <- checked_fit(card, "scorecard")
  check_can_infer(card)
  check_given(data)
  check_choice(method, names(reject_methods))
  check_number(odds_ratio, min = 0.01, max = 100)
  if (method == "reweighting") {
    if (!missing(odds_ratio)) stop_argument("odds_ratio", "left out for reweighting", odds_ratio)
    odds_ratio <- 1
  }
  check_number(bands, min = 1, max = 1000, whole = TRUE)
  if (!is.null(cutoffs)) check_cuts(cutoffs, "cutoffs")
  named <- unlist(lapply(rlang::enquos(rejected, weights), mentioned_names))
  data <- fit_table(card$recipe, data, named)
  check_table(data)
  source <- refit_source(card, data, if (!missing(weights)) rlang::enquo(weights), tables)
  rows <- applicant_rows(card, source, data, rlang::enquo(rejected))
  stand_ins <- reject_methods[[method]](rows, odds_ratio, bands)
  new <- card
  new$refit <- "coefficients"
  new$inference <- list(method = method, odds_ratio = as.double(odds_ratio), n = sum(rows$rejected))
  new <- with_model(new, source, inferred_model(card, source, rows, stand_ins))
  new <- with_overrides(new, source)
  after <- card_results(new, source)
  structure(class = "prepline_inference", list(
    card = new, points = inferred_points(card, new, source, rows),
    rates = inferred_rates(rows, after, stand_ins),
    approvals = inferred_approvals(rows, after, cutoffs)
  ))
}

check_can_infer <- function(card) {
  check_two_classes(card, "Reject inference")
  check_can_refit(card)
  if (is_segmented(card)) {
    stop_prepline("segment", c(
      "Reject inference refits one model, and this card has one for each segment.",
      i = "Infer on each of {.fn segment_cards}, with that segment's rows."
    ))
  }
  problem <- if (!is.null(card[["inference"]])) {
    "This card already allows for rejects, and the assumption would count twice."
  } else if (!is.null(card[["calibrator"]]) || !is.null(card[["shifts"]])) {
    "This card was calibrated or shifted, and a new fit would undo that."
  }
  if (!is.null(problem)) {
    stop_prepline("argument", c(problem, i = "Start from the card as it was first fitted."))
  }
  if (!is.null(card$recipe$program$fingerprint)) {
    stop_prepline("leak", c(
      "This card's codes hold the outcomes of its training rows, and would mislead a new fit.",
      i = "Leave out steps such as {.fn encode_target}; the card bins categories by itself."
    ))
  }
}

# The rows of `data` as a source with the card's bins.
refit_source <- function(card, data, weights, tables) {
  recipe <- card$recipe
  recipe$predictors <- names(recipe$program$inputs)
  recipe$design[c("group", "time")] <- NULL
  source <- start_refit(recipe, data, list(), weights)$source
  check_outcome(source_outcome(source), "infer_rejects")
  source_with_program(source, card$recipe$program, tables)
}

# Each row's `score` and `risk` on the card.
card_results <- function(card, source) {
  source$state$ops <- card$program$ops
  outputs <- unname(c(card$program$outputs["score"], risk_output(card)))
  rlang::set_names(source_rows(source, outputs), c("score", "risk"))
}

# The same, with the matrix `x` that the coefficients multiply, and each row's `weight`. That is
# also given as `accepted` if its outcome is known, as `events` if that is the event, and as
# `rejected`; otherwise those are 0.
applicant_rows <- function(card, source, data, rejected) {
  is_event <- sample_classes(card$recipe, data)
  is_rejected <- row_values(rejected, data)$values %||% is.na(is_event)
  if (!is.logical(is_rejected) || length(is_rejected) != nrow(data) || anyNA(is_rejected)) {
    stop_argument("rejected", "TRUE or FALSE for each row", is_rejected)
  }
  weight <- source$design$weights$values %||% rep(1, nrow(data))
  if (!any(is_rejected & is.na(is_event) & weight > 0)) {
    stop_prepline("empty", c(
      "{.arg data} has no rejected rows.",
      i = "Add them, with NA for {.var {card$recipe$outcome$column}}."
    ))
  }
  values <- source_rows(source, card$recipe$outputs)
  c(card_results(card, source), list(
    x = do.call(cbind, c(list(rep(1, nrow(data))), unname(values))), weight = weight,
    accepted = weight * !is.na(is_event), events = weight * or_else(is_event, 0L),
    rejected = weight * (is_rejected & is.na(is_event))
  ))
}

# Each method gives the weight `n` with which each row stands in for rejects, and the `events` in
# it.
reject_methods <- list(
  fuzzy = function(rows, odds_ratio, bands) {
    list(n = rows$rejected, events = rows$rejected * tilted(rows$risk, odds_ratio))
  },
  parcelling = function(rows, odds_ratio, bands) {
    rate <- per_accepted(rows$events, rows, rows$score, bands)
    list(n = rows$rejected, events = rows$rejected * tilted(rate, odds_ratio))
  },
  reweighting = function(rows, odds_ratio, bands) {
    slopes <- fit_tally(list(events = rows$rejected, others = rows$accepted), rows$x)$coefficients
    extra <- per_accepted(rows$rejected, rows, drop(rows$x %*% slopes), bands)
    list(n = extra * rows$accepted, events = extra * rows$events)
  }
)

# For each row, the sum of `amount` in its band of `score` over the accepted weight there. The bands
# are cut among the accepted rows, so that each has some.
per_accepted <- function(amount, rows, score, bands) {
  at <- order(replace(score, rows$accepted == 0, NA), na.last = NA)
  cuts <- band_starts(list(lower = score[at], n = rows$accepted[at]), bands)[-1]
  band <- interval_numbers(score, cuts, "left")
  sums <- sum_by_group(cbind(amount, rows$accepted), band)
  (sums[, 1] / sums[, 2])[band]
}

# The accepted rows enter with the card's own probabilities for outcomes. At an unpenalised fit that
# is the same as their real ones; otherwise it keeps the card's shrinkage, so that all that moves is
# due to the rejects. The sums, and so the errors, are those of the observed outcomes.
inferred_model <- function(card, source, rows, stand_ins) {
  events <- rows$accepted * rows$risk + stand_ins$events
  tally <- list(events = events, others = rows$accepted + stand_ins$n - events)
  fit <- fit_tally(tally, rows$x, non_negative = card$options$signs)
  columns <- card$recipe$outputs
  list(
    columns = columns, coefficients = fit$coefficients, converged = fit$converged,
    sums = card_sums(source, columns, fit$coefficients), penalty = card$options$penalty,
    spread = gradient_variance(source, columns, fit$coefficients)
  )
}
