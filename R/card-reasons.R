#' Choose how a scorecard gives its reasons
#'
#' A reason is a column that cost an applicant points, against a baseline. This sets the baseline,
#' and gives the columns your own codes and wording. Columns that share a code are one reason, whose
#' cost is the sum of theirs. The choice is kept with the card, so it holds in `predict()`,
#' [as_sql()], [write_recipe()], [write_pmml()] and [write_card()], and after `update()` and edits.
#'
#' A column without a code is a reason under its own name. A reason that cost nothing is not given,
#' and of two that cost the same, the one that comes first on the card wins.
#'
#' @param card A fitted scorecard.
#' @param codes A data frame with a `column`, its `code` and optionally the code's `text`; or codes
#'   named by their columns; or `NULL` for none. It may name predictors that are not on the card, in
#'   case a refit takes them.
#' @param baseline `"best"`, for the most points that a training row got from each column, or
#'   `"average"`, for the mean of the training rows' points.
#' @return The scorecard. An argument that is left out keeps its earlier value. With `text`, each
#'   `reason_1` and so on is followed by `reason_1_text`.
#' @examplesIf requireNamespace("modeldata", quietly = TRUE)
#' loans <- modeldata::credit_data
#' card <- fit_scorecard(Status ~ Income + Amount + Seniority, loans, event = "bad")
#' codes <- data.frame(
#'   column = c("Income", "Amount", "Seniority"), code = c("A1", "A1", "E2"),
#'   text = c("Income too low for the loan", "Income too low for the loan", "Short time in the job")
#' )
#' card <- set_reasons(card, codes, baseline = "average")
#' predict(card, loans[1:5, ], type = "reasons", n_reasons = 2)
#' @export
set_reasons <- function(card, codes, baseline) {
  card <- as_fit(card, "scorecard")
  reasons <- as.list(card$options[["reasons"]])
  if (!missing(baseline)) {
    check_choice(baseline, c("best", "average"))
    if (baseline == "average") check_has_record(card, "The average applicant")
    reasons[c("baseline", "points")] <- list(baseline, NULL)
  }
  if (!missing(codes)) reasons["codes"] <- list(if (!is.null(codes)) reason_codes(codes))
  if (!missing(codes) && !is.null(codes)) {
    known <- c(card$recipe$predictors, card$recipe$outputs, card$excluded$column)
    check_has_columns(known, reasons$codes$column, "card")
    column <- setdiff(card$recipe$outputs, c(reasons$codes$column, card$segments$column))
    if (length(column) > 0) {
      inform_prepline(
        "reasons", "With no code, {.var {column}} {?is a reason/are reasons} by name.",
        column = column
      )
    }
  }
  reasons <- without_nulls(reasons)
  card$options$reasons <- if (length(reasons) > 0) reasons
  card
}

reason_codes <- function(codes) {
  if (is.atomic(codes) && rlang::is_named(codes)) {
    codes <- new_table(column = names(codes), code = unname(codes))
  }
  if (!is.data.frame(codes)) stop_argument("codes", "a data frame, or named codes", codes)
  check_has_columns(names(codes), c("column", "code"), "codes")
  codes <- as_columns(codes, intersect(c("column", "code", "text"), names(codes)))
  codes <- new_data_frame(lapply(codes, function(x) {
    enc2utf8(if (is.numeric(x)) plain_digits(x) else as.character(x))
  }))
  if (!are_reason_codes(codes)) {
    stop_prepline("argument", c(
      "{.arg codes} must give each column one code, and each code one text.",
      i = "Look for a repeated column, an empty cell, or a code that is worded in two ways."
    ))
  }
  codes
}

# A row for each column on the card, with its reason's `code` and any `text`, its `baseline`, and
# the `unit` in which costs are counted. Whole units add up exactly in any order, so that every
# system ranks the reasons alike.
card_reasons <- function(card) {
  reasons <- card$options[["reasons"]]
  table <- card$table
  columns <- card$recipe$outputs
  digits <- 8 - floor(log10(max(abs(table$points[-1]), 1e-200)))
  baseline <- if (!is.null(reasons[["points"]])) {
    reasons$points
  } else if (identical(reasons[["baseline"]], "average")) {
    mean_of <- function(rows) stats::weighted.mean(table$points[rows], table$n[rows])
    round(vapply(lapply(card$bin_rows, unique), mean_of, 0), digits - 4)
  } else {
    best_points(card)
  }
  codes <- reasons[["codes"]]
  code <- as.character(or_else(c(codes$code, "")[match(columns, codes$column)], columns))
  text <- if (!is.null(codes[["text"]])) or_else(codes$text[match(code, codes$code)], code)
  new_table(column = columns, code = code, text = text, baseline = baseline, unit = 10^-digits)
}

# For each row of a segmented card, its column's baseline on its segment's card. The segment itself,
# and a column that its card lacks, are never a reason.
segment_baselines <- function(card) {
  cards <- segment_cards(card)
  reasons <- stack_segments(lapply(cards, card_reasons), names(cards))
  keys <- c("segment", "column")
  or_else(reasons$baseline[vctrs::vec_match(card$table[keys], reasons[keys])], card$table$points)
}

# Each reason gets a rank, which is larger the more it cost, and whose remainder tells the reason.
# The k-th reason then has the k-th largest rank, if that is of any cost.
reason_ops <- function(card, n_reasons) {
  reasons <- card_reasons(card)
  prefix <- program_prefix(card$program, "reason")
  group <- match(reasons$code, unique(reasons$code))
  is_first <- !duplicated(group)
  size <- sum(is_first)
  parts <- paste0(prefix, "cost ", seq_along(group), recycle0 = TRUE)
  by_row <- if (is_segmented(card)) segment_baselines(card) - card$table$points
  binnings <- card$program$ops[binning_positions(card, card$program$ops)]
  costs <- Map(function(term, rows, j) {
    rank <- function(cost) {
      round(cost / reasons$unit[[j]]) * size + is_first[[j]] * (size - group[[j]])
    }
    # In different segments the same points cost differently, so there the bin decides.
    if (!is.null(by_row) && j > 1) {
      return(replace(binnings[[j]], c("output", "values"), list(parts[[j]], rank(by_row[rows]))))
    }
    points <- sort(unique(card$table$points[rows]))
    ranks <- rank((reasons$baseline[[j]] - points) * is.null(by_row))
    op_cut(term, double(), c(0, ranks, 0), special = points, output = parts[[j]])
  }, term_outputs(card), card$bin_rows, seq_along(group), USE.NAMES = FALSE)
  ranks <- lapply(split(parts, group), function(x) tree_call("+", lapply(x, tree_column)))
  wordings <- without_nulls(list(reasons$code[is_first], reasons[["text"]][is_first]))
  endings <- c("", "_text")[seq_len(1 + !is.null(reasons[["text"]]))]
  tops <- paste0(prefix, "rank ", seq_len(n_reasons), recycle0 = TRUE)
  chosen <- Map(function(k, top, previous) {
    formula <- if (is.na(previous)) quote(rank) else quote(ifelse(rank < previous, rank, 0))
    left <- lapply(ranks, function(rank) as_tree(formula, rank = rank, previous = previous))
    place <- paste0(prefix, "place ", k)
    c(
      list(
        op_expression(top, tree_call("pmax", c(left, 0))),
        op_formula(place, quote(ifelse(top >= size, top %% size, NA)), top = top, size = size)
      ),
      Map(wording_op, place, wordings, paste0(prefix, k, endings), USE.NAMES = FALSE)
    )
  }, seq_along(tops), tops, c(NA, tops)[seq_along(tops)])
  shown <- paste0(rep(seq_along(tops), each = length(endings)), endings, recycle0 = TRUE)
  list(
    ops = c(costs, unlist(chosen, recursive = FALSE)),
    outputs = rlang::set_names(
      paste0(prefix, shown, recycle0 = TRUE), paste0("reason_", shown, recycle0 = TRUE)
    )
  )
}

# The last of the `words` has the `place` 0.
wording_op <- function(place, words, output) {
  levels <- unique(words)
  op <- op_cut(
    place, double(), c(NA, rev(match(words, levels)), NA),
    special = seq_along(words) - 1, levels = levels, output = output
  )
  replace(op, "kind", "text")
}
