#' @rdname write_card
#' @export
card_test_rows <- function(card) {
  card <- checked_fit(card, "scorecard")
  kinds <- card$recipe$program$inputs
  all_cases <- card_cases(card)
  is_computed <- vapply(all_cases, is_computed_case, TRUE)
  values <- list()
  for (cases in all_cases[!is_computed]) {
    input <- cases$input[[1]]
    own <- c(case_values(cases), cases$upper[is.finite(cases$upper)])
    values[[input]] <- unique(c(values[[input]], own))
  }
  blocks <- lapply(all_cases[is_computed], function(cases) {
    formula_rows(numbered_cases(cases), kinds)
  })
  for (block in blocks) {
    fresh <- setdiff(names(block), names(values))
    values[fresh] <- lapply(block[fresh], unique)
  }
  recycled <- function(size) list2DF(lapply(values, rep_len, size), size)
  rows <- recycled(max(lengths(values), 1))
  if (length(blocks) > 0) {
    blocks <- lapply(blocks, function(block) replace(recycled(nrow(block)), names(block), block))
    rows <- without_refused_rows(card, stack_tables(c(list(rows), blocks)))
  }
  is_logical <- kinds[names(rows)] == "logical"
  rows[is_logical] <- lapply(rows[is_logical], as.logical)
  types <- c(
    score = "points", if (has_scale(card)) rlang::set_names("prob", names(risk_output(card)))
  )
  results <- lapply(types, function(type) {
    suppressMessages(predict(card, rows, type, training = FALSE), "prepline_message")
  })
  names(results) <- vapply(paste0("expected_", names(types)), unused_label, "", names(rows))
  list2DF(c(rows, results))
}

without_refused_rows <- function(card, rows) {
  program <- row_program(card, card$recipe$program)
  reached <- columns_of(bound_table(as.list(rows), nrow(rows), program$ops), program$outputs)
  take_rows(rows, !Reduce(`|`, lapply(reached, function(at) card$table$flag[at] %in% "an error")))
}

most_probes <- 1e5

# Raw rows that take a formula through its cases and to both sides of its cuts, and each of its
# columns through zero, missing and every value that the formula mentions.
formula_rows <- function(cases, kinds) {
  tree <- cases$formula[[1]]
  leaves <- tree_leaves(tree)
  cuts <- cases$upper[cases$condition == "range" & is.finite(cases$upper)]
  special <- cases$lower[cases$condition == "special"]
  kinds <- kinds[tree_columns(tree)]
  values <- Map(function(column, kind) {
    if (kind == "logical") {
      c("TRUE", "FALSE", NA)
    } else if (kind == "number") {
      marks <- compared_values(tree, column)
      marks <- marks[is.finite(marks)]
      unique(c(1, marks, just_above(marks), -1, if (length(cuts) > 0) special, 0, NA))
    } else {
      levels <- leaf_levels(leaves, column)
      c(levels, unused_label("unseen", levels), NA)
    }
  }, names(kinds), kinds)
  grid <- value_grid(values, most_probes)
  result <- formula_values(tree, grid)
  case <- or_else(-match(result, special), findInterval(result, cuts, left.open = TRUE))
  gaps <- new_data_frame(lapply(grid, function(x) if (is.double(x)) sign(x) else is.na(x)))
  is_new <- function(x) vctrs::vec_duplicate_id(x) == seq_len(nrow(grid))
  is_new_gap <- is_new(gaps) & cumsum(is_new(gaps)) <= 100
  sides <- lapply(names(kinds)[kinds == "number" & length(cuts) > 0], cut_sides, tree, values, cuts)
  is_kept <- Reduce(`|`, lapply(c(list(case), grid), is_new), is_new_gap)
  vctrs::vec_unique(stack_tables(c(list(take_rows(grid, is_kept)), sides)))
}

# The constants that a tree compares with something that reads the column.
compared_values <- function(tree, column) {
  args <- tree[["args"]]
  is_test <- any(tree[["call"]] %in% c("<", "<=", ">", ">=", "==", "!=", "pmin", "pmax"))
  own <- if (is_test && column %in% tree_columns(tree)) unlist(lapply(args, `[[`, "value"))
  as.double(c(own, unlist(lapply(args, compared_values, column))))
}

# Every combination of the `values`, or a sample of them.
value_grid <- function(values, most) {
  if (prod(lengths(values)) <= most) {
    return(vctrs::vec_expand_grid(!!!values, .name_repair = "minimal"))
  }
  draw <- function(x) x[c(1, sample.int(length(x), most - 1, TRUE))]
  new_data_frame(with_own_seed(1, lapply(values, draw)))
}

formula_values <- function(tree, rows) {
  output <- unused_label("result", names(rows))
  run_column(as.list(rows), list(op_expression(output, tree)), output)
}

# Two rows for each cut that the formula can be brought to by moving one column, found by bisection.
cut_sides <- function(column, tree, values, cuts) {
  ladder <- c(-10^(12:-6), 10^(-6:12))
  bases <- value_grid(replace(values, column, 1), 50)
  rows <- take_rows(bases, rep(seq_len(nrow(bases)), each = length(ladder)))
  rows[[column]] <- rep(ladder, nrow(bases))
  is_above <- outer(formula_values(tree, rows), cuts, ">")
  crosses <- is_above[-1, , drop = FALSE] != is_above[-nrow(rows), , drop = FALSE]
  at <- which(crosses & diff(rows[[column]]) > 0, arr.ind = TRUE)
  if (nrow(at) == 0) {
    return(NULL)
  }
  left <- take_rows(rows, at[, 1])
  right <- take_rows(rows, at[, 1] + 1)
  # Systems differ in the last digit of these functions, so such rows stay a little way off the cut.
  is_inexact <- has_call(tree, c("log", "exp", "^", "sin", "cos", "asin"))
  for (step in seq_len(if (is_inexact) 20 else 60)) {
    middle <- replace(left, column, list((left[[column]] + right[[column]]) / 2))
    is_left <- (formula_values(tree, middle) > cuts[at[, 2]]) %in% TRUE == is_above[at]
    left[[column]][is_left] <- middle[[column]][is_left]
    right[[column]][!is_left] <- middle[[column]][!is_left]
  }
  # A jump, as at a division by zero, crosses a cut without coming near it.
  gap <- abs(formula_values(tree, left) - formula_values(tree, right))
  best <- order(at[, 2], !(gap <= 1e-4 * abs(cuts[at[, 2]]) + 1e-9))
  best <- best[!duplicated(at[best, 2])]
  vctrs::vec_interleave(take_rows(left, best), take_rows(right, best))
}

has_call <- function(tree, names) {
  any(tree[["call"]] %in% names) || any(vapply(tree[["args"]], has_call, TRUE, names))
}
