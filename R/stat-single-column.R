# Tests of each column alone against the outcome. Each gives a list of c(score, log p-value).

by_kind <- function(source, columns, of_numbers, of_categories) {
  is_number <- source_kinds(source, columns) == "number"
  tests <- c(of_numbers(columns[is_number]), of_categories(columns[!is_number]))
  unname(tests[order(order(!is_number))])
}

# A test for a trend, with the p-value of it or of a second test for any shape, whichever is less,
# doubled for having had two tries.
either_test <- function(trend, shape_log_p) {
  log_p <- or_else(c(trend[[2]], shape_log_p), 0)
  c(trend[[1]], min(min(log_p) + log(2), 0))
}

auc_tests <- function(source, columns, folds, any_shape = FALSE) {
  outcome <- source_outcome(source)
  test <- fold_auc_tester(outcome, folds)
  of_numbers <- function(columns) {
    found <- source_prebins(source, columns, 1:999 / 1000, 2000, by_outcome = TRUE, folds = folds)
    lapply(found, function(prebins) {
      sums <- evidence_sums(rbind(prebins$sums, prebins$apart), outcome)
      trend <- test(sums, pmin.int(pmax.int(prebins$lower, -1e300), 1e300))
      if (!any_shape) {
        return(trend)
      }
      n <- sums_weight(sums, outcome)[-nrow(sums)]
      # By the middle of each pre-bin, so that a common value does not swallow its neighbours.
      decile <- c(ceiling(10 * (cumsum(n) - n / 2) / sum(n)), 11)
      either_test(trend, test(sum_by_group(sums, match(decile, unique(decile))))[[2]])
    })
  }
  by_kind(source, columns, function(columns) {
    # A column's pre-bins take 200 kB, so those of a wide table are not all held at once.
    parts <- split(columns, (seq_along(columns) - 1) %/% 500)
    unlist(lapply(unname(parts), of_numbers), recursive = FALSE)
  }, function(columns) {
    lapply(source_levels(source, columns, by_outcome = TRUE, folds = folds), function(summary) {
      test(evidence_sums(summary$sums, outcome))
    })
  })
}

# A test of sums by fold. Their rows are scored by the other folds: by the trend of their `values`,
# or else by their rates. The folds' errors are not independent, since each helps to score the
# others; that doubles the variance.
fold_auc_tester <- function(outcome, folds) {
  tested <- tested_folds(folds)
  learns <- vapply(tested, other_folds, logical(folds$count), folds = folds)
  function(sums, values = NULL) {
    check_fold_sums(sums, outcome, folds)
    results <- fold_aucs_cpp(sums, tested, learns, values)
    results <- results[, !is.na(results[1, ]), drop = FALSE]
    z <- sum(results[1, ]) / sqrt(2 * sum(results[2, ]))
    c(0.5 + mean(results[1, ]), stats::pnorm(z, lower.tail = FALSE, log.p = TRUE))
  }
}

table_tests <- function(source, columns, method) {
  if (source_outcome(source)$type == "numeric") source <- with_decile_outcome(source)
  test <- function(sums) table_test(sums, source_outcome(source), method)
  by_kind(source, columns, function(columns) {
    lapply(decile_sums(source, columns), test)
  }, function(columns) {
    lapply(source_levels(source, columns, by_outcome = TRUE), function(summary) test(summary$sums))
  })
}

decile_sums <- function(source, columns) {
  cuts <- source_quantile_cuts(source, columns, 1:9 / 10)
  source_histograms(source, columns, cuts, by_outcome = TRUE)
}

with_decile_outcome <- function(source) {
  column <- source_outcome(source)$column
  cuts <- source_quantile_cuts(source, column, 1:9 / 10)[[1]]
  classes <- paste(seq_len(length(cuts) + 1))
  if (!is.null(source_outcome(source)$information)) {
    totals <- function(x) source_histograms(x, column, list(cuts))[[1]][seq_along(classes), 1]
    information <- totals(source) / totals(source_squared_weights(source))
    source$design$outcome$information <- or_else(information, 0)
  }
  op <- op_cut(column, cuts, c(seq_along(classes), NA), levels = classes)
  source$state$outcome_ops <- c(source$state$outcome_ops, list(op))
  source$design$outcome[c("type", "classes")] <- list("multiclass", classes)
  source_with_outcome(source)
}

table_test <- function(sums, outcome, method) {
  counts <- evidence_sums(sums, outcome)
  counts <- counts[rowSums(counts) > 0, colSums(counts) > 0, drop = FALSE]
  expected_of <- function(counts) outer(rowSums(counts), colSums(counts)) / sum(counts)
  # Levels that expect next to nothing of a class would make noise look significant.
  is_rare <- rowSums(counts) * min(colSums(counts), Inf) / sum(counts) < 2
  rare <- if (any(is_rare)) colSums(counts[is_rare, , drop = FALSE])
  pooled <- rbind(counts[!is_rare, , drop = FALSE], rare, deparse.level = 0)
  statistic <- sum((pooled - expected_of(pooled))^2 / expected_of(pooled))
  df <- prod(dim(pooled) - 1)
  score <- switch(method,
    chi_square = statistic,
    f = statistic / df,
    sum(sums * log(sums / expected_of(sums)), na.rm = TRUE) / sum(sums)
  )
  if (df > 0) c(score, stats::pchisq(statistic, df, lower.tail = FALSE, log.p = TRUE)) else c(0, 0)
}

f_tests <- function(source, columns, any_shape = FALSE) {
  outcome <- source_outcome(source)
  is_numeric <- outcome$type == "numeric"
  by_kind(source, columns, function(columns) {
    trends <- if (is_numeric) line_tests(source, columns) else class_mean_tests(source, columns)
    if (!any_shape) {
      return(trends)
    }
    Map(function(trend, sums) {
      either_test(trend, groups_log_p(evidence_sums(sums, outcome), outcome))
    }, trends, decile_sums(source, columns))
  }, function(columns) {
    lapply(source_levels(source, columns, by_outcome = TRUE), function(summary) {
      if (!is_numeric) {
        return(table_test(summary$sums, outcome, "f"))
      }
      sums_anova(evidence_sums(summary$sums[summary$sums[, 1] > 0, , drop = FALSE], outcome))
    })
  })
}

# The moments of a formula in each column `x`, after the further `ops`.
formula_moments <- function(source, columns, ops, formula, ...) {
  trees <- Map(function(column, ...) as_tree(formula, x = column, ...), columns, ...)
  ops <- c(ops, unname(Map(op_expression, columns, trees)))
  source_moments(source_with_ops(source, ops), columns)
}

class_mean_tests <- function(source, columns) {
  if (length(columns) == 0) {
    return(list())
  }
  class <- replace(outcome_op(source_outcome(source)), "output", hidden_name("class", source))
  moments <- lapply(class$levels, function(level) {
    is_class <- list(tree_column(class$output, level))
    formula_moments(source, columns, list(class), quote(ifelse(a, x, NA)), a = is_class)
  })
  information <- source_outcome(source)$information %||% 1
  lapply(seq_along(columns), function(j) {
    of <- function(field) vapply(moments, function(x) x[[field]][[j]], 0)
    if (are_one_number(of("mean")[of("n") > 0])) {
      return(c(0, 0))
    }
    anova_test(of("n") * information, of("mean"), of("squares") * information)
  })
}

line_tests <- function(source, columns) {
  if (length(columns) == 0) {
    return(list())
  }
  y <- source_outcome(source)$column
  of <- function(formula, ...) formula_moments(source, columns, list(), formula, y = y, ...)
  xs <- of(quote(x + 0 * y))
  ys <- of(quote(y + 0 * x))
  products <- of(quote((x - a) * (y - b)), a = xs$mean, b = ys$mean)
  explained <- ifelse(xs$squares > 0, (products$mean * products$n)^2 / xs$squares, 0)
  n <- xs$n * (source_outcome(source)$information %||% 1)
  Map(f_test, explained, ys$squares - explained, 1, n)
}
