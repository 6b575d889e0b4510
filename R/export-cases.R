# The card in terms of the raw columns, for systems that know nothing of the steps before binning.

# For each column on the card, a table with a row for each case of its `input`: the `condition`
# ("missing", "special", "range", "level", "true" or "other", to be tried in that order), its
# `lower` and `upper` ends or its `level`, and the `row` of the card that it leads to. Cases that
# the card treats as errors are left out.
#
# A computed column has no `input`, but a list of trees as its `formula`: the number that each case
# is about, or what must be "true".
card_cases <- function(card) {
  # A step that has no formula is named as in the segment's own card.
  lapply(card[["segments"]]$cards, card_cases)
  rows <- row_program(card, card$recipe$program)
  lapply(rlang::set_names(card$recipe$outputs), function(column) {
    output <- rows$outputs[[column]]
    path <- prune_ops(rows$ops, output)
    first <- Find(function(op) op$type != "fill", path$ops)
    cases <- rlang::try_fetch(
      if (is_segmented(card) && column != card$segments$column) {
        segmented_cases(card, column)
      } else if (length(path$inputs) == 1 && first$type %in% c("cut", "lookup")) {
        probed_cases(path, first, output, rows$inputs[[path$inputs]])
      } else {
        computed_cases(path$ops)
      },
      prepline_no_formula = function(error) {
        stop_prepline("dialect", column = column, c(
          "The bins of {.var {column}} cannot be stated exactly in its raw values, because of step
           {error$step}, {.fn {card$recipe$steps[[error$step]]$type}}.",
          i = "Leave the column out of that step, or do that step's work before the card."
        ))
      }
    )
    take_rows(cases, !card$table$flag[cases$row] %in% "an error")
  })
}

# For a path whose `first` operation, after any filling, bins one raw column of this `kind`.
probed_cases <- function(path, first, output, kind) {
  cases <- raw_cases(first)
  if (kind == "logical") {
    cases <- stack_tables(
      list(new_cases("missing"), new_cases("level", level = c("FALSE", "TRUE")))
    )
  }
  cases$input <- path$inputs
  probes <- rlang::set_names(list(case_values(cases)), path$inputs)
  cases$row <- run_column(probes, path$ops, output)
  cases
}

computed_cases <- function(ops) {
  last <- ops[[length(ops)]]
  ops <- ops[-length(ops)]
  size <- length(last$values)
  if (last$type == "cut") {
    cases <- raw_cases(last)
    ranges <- seq_len(length(last$cuts) + 1)
    cases$row <- last$values[c(size, length(ranges) + seq_along(last$special), ranges)]
    cases$formula <- rep(list(number_formula(ops, last$input)), size)
  } else {
    tests <- lapply(c(last$keys, NA), among_formula, ops = ops, column = last$input)
    cases <- new_cases(rep(c("true", "other"), c(size - 1, 1)))
    cases$row <- last$values
    cases$formula <- c(tests, list(NULL))
    cases <- take_rows(cases, !vapply(cases$formula, identical, TRUE, list(value = 0)))
  }
  cases$input <- NA_character_
  cases
}

# A case for each bin of each segment's card.
segmented_cases <- function(card, column) {
  table <- card$table
  cards <- card$segments$cards
  ops <- card$recipe$program$ops
  chooser <- ops[[binning_positions(card, ops)[[1]]]]
  tests <- Map(function(own, number) {
    is_own <- entries_formula(c(chooser, list(earlier = list())), card$bin_rows[[1]] == 1 + number)
    if (!column %in% own$recipe$outputs) {
      return(list(is_own))
    }
    rows <- row_program(own, own$recipe$program)
    binning <- column_maker(rows$ops, rows$outputs[[column]])
    lapply(setdiff(which(own$table$column == column), 1), function(row) {
      tree_call("&", list(is_own, entries_formula(binning, binning$values == row)))
    })
  }, cards, seq_along(cards))
  rows <- setdiff(which(table$column == column), 1)
  cases <- new_cases(rep(c("true", "other"), c(length(rows), 1)))
  cases[c("input", "row")] <- list(NA_character_, c(rows, max(rows)))
  cases$formula <- c(do.call(c, tests), list(NULL))
  cases
}

is_computed_case <- function(cases) !is.null(cases[["formula"]])

# A computed column's cases as those of one number, whose tree is their `formula`.
numbered_cases <- function(cases) {
  is_test <- cases$condition == "true"
  if (any(is_test)) {
    cases$formula <- rep(list(first_true_formula(cases$formula[is_test])), nrow(cases))
    cases$lower <- cases$upper <- ifelse(is_test, as.double(cumsum(is_test)), NA)
    cases$condition <- ifelse(is_test, "special", "missing")
  }
  cases
}

new_cases <- function(condition, lower = NA_real_, upper = lower, level = NA_character_) {
  new_table(condition = condition, lower = lower, upper = upper, level = level)
}

raw_cases <- function(op) {
  stack_tables(c(list(new_cases("missing")), if (op$type == "cut") {
    list(new_cases("special", op$special), new_cases("range", c(-Inf, op$cuts), c(op$cuts, Inf)))
  } else {
    unseen <- unused_label("unseen", op$keys)
    list(new_cases("level", level = op$keys), new_cases("other", level = unseen))
  }))
}

# A value that meets each case, and no earlier one.
case_values <- function(cases) {
  if (!"range" %in% cases$condition) {
    return(cases$level)
  }
  ends <- c(cases$lower, cases$upper)
  lowest <- min(ends[is.finite(ends)], 0)
  inside <- ifelse(cases$lower == -Inf, lowest * 2 - 1, just_above(cases$lower))
  ifelse(cases$condition == "range", inside, cases$lower)
}

just_above <- function(x) x + pmax(abs(x) * 2^-53 * (1 + 2^-52), 1e-300)
