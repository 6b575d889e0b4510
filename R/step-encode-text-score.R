# encode_text(output = "score"): a ridge model of the outcome on each text column, fold by fold.

fit_text_scores <- function(source, corpora, vocabularies, options) {
  outcome <- source_outcome(source)
  check_outcome(outcome, "encode_text")
  columns <- names(corpora)
  folds <- plan_folds(source, options, "encode_text", is_kept = TRUE)
  check_fold_sums(source_levels(source, columns[[1]], TRUE, folds)[[1]]$sums, outcome, folds)
  rows <- learning_rows(source, folds)
  learns <- cbind(
    TRUE, vapply(seq_len(folds$count), other_folds, logical(folds$count), folds = folds)
  )
  classes <- if (outcome$type == "multiclass") outcome$classes
  fits <- Map(text_scores, corpora, vocabularies, MoreArgs = list(
    rows = rows, learns = learns, classes = classes, is_unit = options$weighting == "tfidf"
  ))
  notes <- vapply(fits, function(fit) {
    if (any(fit$table$weight != 0)) {
      paste0(count_of(length(unique(fit$table$term)), "term"), ", ", folds$count, " folds")
    } else {
      "no sign of the outcome, so 0"
    }
  }, "")
  gather_fits(
    fits, noted("scored", columns, notes),
    folds = folds, replaced = if (!is.null(classes)) columns,
    derived = unlist(lapply(columns, score_names, classes))
  )
}

score_names <- function(column, classes) {
  if (is.null(classes)) column else paste0(column, "_", classes)
}

# The rows that have an outcome and a weight, as src/core/text/ridge.h describes them. A row's part
# follows from its contents or its group, so the full fit is the same in any order of rows.
learning_rows <- function(source, folds) {
  target <- memory_target(source, by_outcome = TRUE, folds)
  y <- as.double(unclass(target[["values"]] %||% target$classes))
  weights <- target$weights %||% rep(1, length(y))
  at <- which(!is.na(y) & weights > 0)
  ranks <- function(columns) {
    hashes <- hash_rows(source$table$columns[columns], length(y), by_row = TRUE)
    data.table::frankv(take_rows(hashes[c("high", "low")], at), ties.method = "dense") - 1L
  }
  unit <- ranks(intersect(source$design$inputs, content_columns(source)))
  part <- (if (is.null(folds$group)) unit else ranks(folds$group)) %% 3L
  # A row that keeps recurring, as one with no text does, would outweigh the rest if held out.
  sizes <- c(sum_by_group(cbind(as.double(weights[at])), unit + 1L))
  part[sizes[unit + 1L] > 20 * stats::median(sizes)] <- 3L
  outcome <- source_outcome(source)
  list(
    at = at, y = y[at], weight = as.double(weights[at]), unit = unit, part = part,
    fold = as.integer(unclass(target$folds))[at] - 1L,
    events = switch(outcome$type, binary = 2L, multiclass = seq_along(outcome$classes))
  )
}

# `learns` has a column for the full fit and for each fold, which says what folds it learns from.
text_scores <- function(corpus, vocabulary, rows, learns, classes, is_unit) {
  column <- corpus$column
  outputs <- score_names(column, classes)
  terms <- vocabulary$table
  table_of <- function(k, weight, penalty) {
    new_table(
      column = column, term = terms$term, class = classes[k], n = terms$n, idf = terms$idf,
      weight = weight, penalty = penalty
    )
  }
  if (nrow(terms) == 0) {
    zero <- function(output) op_lookup(column, character(), c(0, 0), output = output)
    return(list(ops = lapply(outputs, zero), table = table_of(1, 0, Inf)))
  }
  rows$text <- corpus$text[rows$at]
  ridges <- fit_term_scores_cpp(corpus, vocabulary$op, rows, learns, is_unit, thread_count())
  ridges <- split(ridges, rep(seq_along(outputs), each = ncol(learns)))
  fits <- lapply(seq_along(outputs), function(k) {
    sets <- lapply(ridges[[k]], `[[`, "coefficients")
    weight <- sets[[1]][-1]
    # About the spread that the term gives the score.
    effect <- abs(weight) * vocabulary$op$factors * sqrt(terms$n)
    list(
      op = op_term_score(column, outputs[[k]], sets[[1]], unlist(sets[-1]), is_unit),
      table = take_rows(table_of(k, weight, ridges[[k]][[1]]$penalty), order(-effect, -terms$n))
    )
  })
  result <- gather_fits(fits, NULL)
  list(ops = c(list(vocabulary$op), result$ops), table = result$table)
}
