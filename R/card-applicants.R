# A card learns from the rows with an outcome, but it will score every applicant. If some training
# rows had no outcome, such as rejected ones, its `applicants` record how all the rows fell on it:
#
#   n       the weight in each row of the card's table
#   scores  as the card's own, but `n` counts all the rows and `known` those with an outcome

# NULL if every row has an outcome, since the card's own counts then serve.
record_applicants <- function(source, card) {
  outcome <- source_outcome(source)
  if (!isTRUE(outcome$n_missing > 0)) {
    return(NULL)
  }
  n <- c(count_card_rows(card, source, by_outcome = FALSE))
  source$state$ops <- card$program$ops
  score <- card$program$outputs[["score"]]
  all <- score_prebins(source, score, by_outcome = FALSE)
  cuts <- list(utils::head(all$upper, -1))
  sums <- source_histograms(source, score, cuts, by_outcome = TRUE)[[1]]
  sums <- sums[seq_along(all$upper), , drop = FALSE]
  list(n = replace(n, 1, sum(all$sums)), scores = new_table(
    lower = all$lower, upper = all$upper, n = all$sums[, 1], known = sums_weight(sums, outcome),
    events = sums_events(sums, outcome)
  ))
}

# That record for any card, with each row's `share`. Approval rates and drift are measured by it.
card_applicants <- function(card) {
  applicants <- card[["applicants"]] %||%
    list(n = card$table$n, scores = replace(card$scores, "known", card$scores["n"]))
  c(applicants, list(share = applicants$n / applicants$n[[1]]))
}
