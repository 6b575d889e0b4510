# Tests of each column alone against the outcome. Each gives a list of c(score, log p-value).

by_kind <- function(source, columns, of_numbers, of_categories) {
  is_number <- source_kinds(source, columns) == "number"
  tests <- c(of_numbers(columns[is_number]), of_categories(columns[!is_number]))
  unname(tests[order(order(!is_number))])
}

auc_tests <- function(source, columns, folds) {
  outcome <- source_outcome(source)
  by_kind(source, columns, function(columns) {
    found <- source_prebins(source, columns, 1:999 / 1000, 2000, by_outcome = TRUE, folds = folds)
    lapply(found, function(prebins) {
      x <- pmin(pmax(prebins$lower, -1e300), 1e300)
      fold_auc_test(rbind(prebins$sums, prebins$apart), outcome, folds, function(sums) {
        n <- rowSums(sums)[seq_along(x)]
        x <- c(x, c(x, 0)[which.max(c(cumsum(n) >= sum(n) / 2, TRUE))])
        parts <- x * (sums[, 2] / sum(sums[, 2]) - sums[, 1] / sum(sums[, 1]))
        x * sign(sum(parts)) * (abs(sum(parts)) > 1e-12 * sum(abs(parts)))
      })
    })
  }, function(columns) {
    lapply(source_levels(source, columns, by_outcome = TRUE, folds = folds), function(summary) {
      fold_auc_test(summary$sums, outcome, folds, function(sums) {
        signif((sums[, 2] + sum(sums[, 2]) / sum(sums)) / (rowSums(sums) + 1), 12)
      })
    })
  })
}

# `score_with` takes the other folds' sums, and gives each pre-bin's score. The folds' errors are
# not independent, since each helps to score the others; that doubles the variance.
fold_auc_test <- function(sums, outcome, folds, score_with) {
  check_fold_sums(sums, outcome, folds)
  results <- vapply(tested_folds(folds), function(fold) {
    own <- sums[, 2 * fold - 1:0, drop = FALSE]
    score <- or_else(score_with(learnable_sums(sums, fold, outcome, folds)), 0)
    tied <- sum_by_group(own, match(score, score))
    variance <- sum(1 / colSums(own)) / 12 * (1 - sum((rowSums(tied) / sum(own))^3))
    c(grouped_gini(score, own[, 2], own[, 1]) / 2, variance)
  }, c(0, 0))
  results <- results[, !is.na(results[1, ]), drop = FALSE]
  z <- sum(results[1, ]) / sqrt(2 * sum(results[2, ]))
  c(0.5 + mean(results[1, ]), stats::pnorm(z, lower.tail = FALSE, log.p = TRUE))
}

table_tests <- function(source, columns, method) {
  if (source_outcome(source)$type == "numeric") source <- with_decile_outcome(source)
  test <- function(summary) table_test(summary$sums, method)
  by_kind(source, columns, function(columns) {
    cuts <- source_quantile_cuts(source, columns, 1:9 / 10)
    lapply(source_histograms(source, columns, cuts, by_outcome = TRUE), table_test, method)
  }, function(columns) lapply(source_levels(source, columns, by_outcome = TRUE), test))
}

with_decile_outcome <- function(source) {
  column <- source_outcome(source)$column
  cuts <- source_quantile_cuts(source, column, 1:9 / 10)[[1]]
  classes <- paste(seq_len(length(cuts) + 1))
  op <- op_cut(column, cuts, c(seq_along(classes), NA), levels = classes)
  source$state$outcome_ops <- c(source$state$outcome_ops, list(op))
  source$design$outcome[c("type", "classes")] <- list("multiclass", classes)
  source_with_outcome(source)
}

table_test <- function(counts, method) {
  counts <- counts[rowSums(counts) > 0, colSums(counts) > 0, drop = FALSE]
  expected_of <- function(counts) outer(rowSums(counts), colSums(counts)) / sum(counts)
  expected <- expected_of(counts)
  # Levels that expect next to nothing of a class would make noise look significant.
  is_rare <- rowSums(counts) * min(colSums(counts), Inf) / sum(counts) < 2
  rare <- if (any(is_rare)) colSums(counts[is_rare, , drop = FALSE])
  pooled <- rbind(counts[!is_rare, , drop = FALSE], rare, deparse.level = 0)
  statistic <- sum((pooled - expected_of(pooled))^2 / expected_of(pooled))
  df <- prod(dim(pooled) - 1)
  score <- switch(method,
    chi_square = statistic,
    f = statistic / df,
    sum(counts * log(counts / expected), na.rm = TRUE) / sum(counts)
  )
  if (df > 0) c(score, stats::pchisq(statistic, df, lower.tail = FALSE, log.p = TRUE)) else c(0, 0)
}

f_tests <- function(source, columns) {
  is_numeric <- source_outcome(source)$type == "numeric"
  of_numbers <- if (is_numeric) line_tests else class_mean_tests
  by_kind(source, columns, function(columns) of_numbers(source, columns), function(columns) {
    lapply(source_levels(source, columns, by_outcome = TRUE), function(summary) {
      sums <- summary$sums[summary$sums[, 1] > 0, , drop = FALSE]
      if (!is_numeric) {
        return(table_test(summary$sums, "f"))
      }
      anova_test(sums[, 1], sums[, 2] / sums[, 1], pmax(sums[, 3] - sums[, 2]^2 / sums[, 1], 0))
    })
  })
}

f_test <- function(explained, rest, df, n) {
  if (!isTRUE(df > 0 && n - df > 1 && explained > 0)) {
    return(c(0, 0))
  }
  f <- explained / df / (max(rest, 0) / (n - df - 1))
  c(f, stats::pf(f, df, n - df - 1, lower.tail = FALSE, log.p = TRUE))
}

anova_test <- function(n, means, squares) {
  means <- or_else(means - means[n > 0][1], 0)
  f_test(sum(n * (means - sum(n * means) / sum(n))^2), sum(squares), sum(n > 0) - 1, sum(n))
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
  lapply(seq_along(columns), function(j) {
    of <- function(field) vapply(moments, function(x) x[[field]][[j]], 0)
    anova_test(of("n"), of("mean"), of("squares"))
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
  explained <- (products$mean * products$n)^2 / xs$squares
  Map(f_test, explained, ys$squares - explained, 1, xs$n)
}
