# What an assumption about rejects changed. `rows` are those of applicant_rows(), under the old
# card, and `after` has their `score` and `risk` under the new one.

inferred_points <- function(old, new, source, rows) {
  source$design$weights[c("values", "has_zeros")] <- list(rows$rejected, TRUE)
  rejected <- replace(c(count_card_rows(old, source, by_outcome = FALSE)), 1, sum(rows$rejected))
  new_table(
    column = old$table$column, bin = old$table$bin,
    rejected = or_else(rejected / card_applicants(new)$n, NA_real_), before = old$table$points,
    after = new$table$points, change = new$table$points - old$table$points
  )
}

inferred_rates <- function(rows, after, stand_ins) {
  with_total <- function(accepted, rejected) c(accepted, rejected, accepted + rejected)
  sums <- function(x) with_total(sum(rows$accepted * x), sum(rows$rejected * x))
  n <- sums(1)
  new_table(
    rows = c("accepted", "rejected", "both"), n = n,
    observed = c(sum(rows$events) / n[[1]], NA, NA),
    assumed = c(NA, (with_total(sum(rows$events), sum(stand_ins$events)) / n)[-1]),
    before = sums(rows$risk) / n, after = sums(after$risk) / n
  )
}

inferred_approvals <- function(rows, after, cutoffs) {
  at <- order(rows$score)
  cutoffs <- cutoffs %||% band_starts(list(lower = rows$score[at], n = rows$weight[at]), 10)
  cutoffs <- sort(unique(cutoffs))
  approved <- function(results) {
    band <- length(cutoffs) + 1 - findInterval(results$score, cutoffs)
    sums <- sum_by_group(cbind(1, results$risk) * rows$weight, band, length(cutoffs) + 1)
    n <- cumsum(sums[seq_along(cutoffs), 1])
    events <- cumsum(sums[seq_along(cutoffs), 2])
    list(share = n / sum(rows$weight), rate = or_else(events / n, NA_real_))
  }
  before <- approved(rows)
  after <- approved(after)
  new_table(
    cutoff = rev(cutoffs), approval_before = before$share, approval_after = after$share,
    bad_rate_before = before$rate, bad_rate_after = after$rate
  )
}

#' @rdname infer_rejects
#' @param x The result of `infer_rejects()`.
#' @param detail Which of its tables to give.
#' @param ... Not used.
#' @export
tidy.prepline_inference <- function(x, detail = "points", ...) {
  check_no_dots(...)
  check_choice(detail, c("points", "rates", "approvals"))
  x[[detail]]
}

#' @export
print.prepline_inference <- function(x, ...) {
  writeLines(c("<prepline reject inference>", format_inference(x$card$inference)))
  tables <- list(
    `Event rates, of which only the first was observed` = x$rates,
    `The points that moved most` = utils::head(take_rows(x$points, order(-abs(x$points$change)))),
    `Approvals, with the bad rates that each card predicts` = x$approvals
  )
  for (title in names(tables)) {
    writeLines(c("", paste0(title, ":")))
    print(tables[[title]], digits = 3, row.names = FALSE)
  }
  writeLines(c("", "The new card is in `$card`."))
  invisible(x)
}
