most_samples <- 60

# The report's evidence: each sample's `truth`, `score` and `weights` as `rows`, the tables
# `columns` and `bins` by sample, the scores' `psi`, and a `note` on where the scores come from.
judge_samples <- function(x, data, period, by, model, tables) {
  recipe <- recipe_of(x)
  parts <- Map(function(table, name) {
    if (nrow(table) == 0) stop_prepline("empty", "The table {.val {name}} has no rows.")
    periods <- row_periods(period, table, by)
    labels <- if (rlang::quo_is_null(period)) {
      name
    } else {
      trimws(paste(if (length(data) > 1) name, periods$labels))
    }
    list(
      table = table, sample = labels[periods$number], labels = labels,
      truth = sample_truth(recipe, table),
      weights = card_weights(list(recipe = recipe), table, rlang::quo(NULL)),
      training = is_training_table(recipe, table)
    )
  }, data, names(data))
  labels <- unlist(lapply(parts, `[[`, "labels"), use.names = FALSE)
  stop_past_limit("period", length(labels), most_samples, "parts", "Choose a longer `by`.")
  judged <- if (is_card(x)) judge_card(x, parts, tables) else judge_recipe(x, parts, model, tables)
  rows <- unlist(recursive = FALSE, unname(Map(function(part, score) {
    lapply(split(seq_along(part$sample), factor(part$sample, part$labels)), function(at) {
      at <- at[!is.na(part$truth[at]) & part$weights[at] > 0]
      list(
        truth = part$truth[at],
        score = if (is.matrix(score)) score[at, , drop = FALSE] else score[at],
        weights = part$weights[at]
      )
    })
  }, parts, judged$scores)))
  c(judged[names(judged) != "scores"], list(rows = rows, labels = labels, outcome = recipe$outcome))
}

# Numbers, or a factor of the classes. It is NA where the outcome is not known.
sample_truth <- function(recipe, table) {
  outcome <- recipe$outcome
  if (is.null(outcome$type) || !outcome$column %in% names(table)) {
    return(rep(NA_real_, nrow(table)))
  }
  if (outcome$type == "numeric") {
    return(
      as.double(conform_columns(table, rlang::set_names("number", outcome$column), "data")[[1]])
    )
  }
  factor(
    card_events(list(recipe = recipe), table) + 1L, seq_along(outcome$classes),
    class_labels(outcome$classes)
  )
}

judge_card <- function(card, parts, tables) {
  watches <- lapply(parts, function(part) {
    monitor(card, part$table, !!factor(part$sample, part$labels), tables = tables)
  })
  gathered <- function(name) {
    stack_tables(
      lapply(watches, function(watch) {
        replace(watch[[name]], "period", list(as.character(watch[[name]]$period)))
      })
    )
  }
  list(
    scores = lapply(parts, function(part) {
      predict(card, part$table, training = part$training, tables = tables)
    }),
    psi = gathered("periods")[c("period", "n", "psi", "drift")], columns = gathered("columns"),
    bins = gathered("bins"),
    baseline = "the training rows"
  )
}

judge_recipe <- function(recipe, parts, model, tables) {
  prepared <- lapply(parts, function(part) {
    columns <- as_columns(
      predict(recipe, part$table, training = part$training, tables = tables), recipe$outputs
    )
    columns[column_kinds(columns) %in% c("number", category_kinds)]
  })
  scores <- if (!all(is.na(parts[[1]]$truth))) reference_scores(recipe, parts, prepared, model)
  drift_of <- function(name, values, woe = NULL) column_drift(name, values, parts, woe)
  bins <- ranked_bins(recipe)
  columns <- union(intersect(bins$column, names(prepared[[1]])), names(prepared[[1]]))
  drifts <- lapply(columns, function(column) {
    drift_of(
      column, lapply(prepared, `[[`, column),
      if (!is.null(bins)) take_rows(bins, bins$column == column)
    )
  })
  list(
    scores = scores %||% lapply(parts, function(part) rep(NA_real_, nrow(part$table))),
    psi = if (is.numeric(scores[[1]]) && !is.matrix(scores[[1]])) {
      drift_of("score", scores)$columns[-2]
    },
    columns = if (length(drifts) > 0) stack_tables(lapply(drifts, `[[`, "columns")),
    bins = if (length(drifts) > 0) stack_tables(lapply(drifts, `[[`, "bins")),
    baseline = paste("the table", names(parts)[[1]]),
    note = sprintf(
      "A recipe gives no score. These figures are for a model fitted to %s.", names(parts)[[1]]
    )
  )
}

reference_scores <- function(recipe, parts, prepared, model) {
  first <- parts[[1]]
  levels <- text_levels(prepared[[1]])
  x <- Map(
    function(columns, part) list2DF(with_levels(columns, levels), nrow(part$table)), prepared,
    parts
  )
  y <- first$truth
  if (length(recipe$outcome_ops) > 0) {
    y <- predict(recipe, first$table, training = first$training)[[recipe$outcome$column]]
  }
  known <- which(!is.na(y) & first$weights > 0)
  weights <- if (!all(first$weights == 1)) first$weights[known]
  predictor <- with_own_seed(
    1, train_model(model, x[[1]][known, , drop = FALSE], y[known], weights)
  )
  Map(function(x, part) {
    score <- checked_predictions(predictor(x), nrow(x), levels(y))
    if (length(recipe$outcome_ops) > 0) restore_outcome(recipe, score, part$table) else score
  }, x, parts)
}

# One column's shares, rates and PSI by sample, over bins that the first table decides.
column_drift <- function(column, values, parts, woe) {
  bin_of <- report_binning(values[[1]], woe)
  sums <- unlist(recursive = FALSE, unname(Map(function(x, part) {
    rate <- if (is.factor(part$truth)) {
      if (nlevels(part$truth) == 2) as.integer(part$truth) - 1 else NA
    } else {
      part$truth
    }
    counts <- cbind(1, !is.na(rate), or_else(rate, 0) + double(length(x))) * part$weights
    bin <- bin_of(x)
    lapply(split(seq_along(x), factor(part$sample, part$labels)), function(at) {
      sum_by_group(counts[at, , drop = FALSE], as.integer(bin)[at], nlevels(bin))
    })
  }, values, parts)))
  baseline <- Reduce(`+`, sums[parts[[1]]$labels])[, 1]
  is_used <- Reduce(`+`, sums)[, 1] > 0
  stabilities <- lapply(sums, function(x) stability(x[, 1], baseline))
  list(
    columns = new_table(
      period = names(sums), column = column, n = vapply(sums, function(x) sum(x[, 1]), 0),
      psi = pluck_all(stabilities, "psi", 0), drift = pluck_all(stabilities, "drift", TRUE)
    ),
    bins = stack_tables(Map(function(x, period) {
      table <- new_table(
        period = period, column = column, bin = levels(bin_of(values[[1]][0])), n = x[, 1],
        share = prop.table(x[, 1]), rate = x[, 3] / x[, 2]
      )
      take_rows(table, is_used)
    }, sums, names(sums)))
  )
}

# A function that gives values their bins: a binning step's own, the commonest values, or deciles.
report_binning <- function(reference, woe) {
  distinct <- sort(unique(reference), method = "radix")
  if (is.numeric(reference) && NROW(woe) > 0 && all(distinct %in% woe$woe)) {
    keys <- unique(woe$woe)
    labels <- vapply(keys, function(key) toString(woe$bin[woe$woe == key]), "")
  } else if (is.numeric(reference) && length(distinct) > 12) {
    cuts <- unique(signif(stats::quantile(reference, 1:9 / 10, na.rm = TRUE, names = FALSE), 4))
    labels <- c(interval_labels(cuts), "(missing)")
    return(function(x) {
      factor(
        or_else(findInterval(x, cuts, left.open = TRUE) + 1, length(labels)), seq_along(labels),
        labels
      )
    })
  } else {
    keys <- distinct[sort(
      utils::head(order(-tabulate(match(reference, distinct), length(distinct))), 12)
    )]
    labels <- if (is.numeric(keys)) sprintf("%.4g", keys) else as.character(keys)
    keys <- as.vector(keys)
  }
  labels <- make.unique(c(labels, "(other)", "(missing)"), " #")
  function(x) {
    factor(match(as.vector(x), keys, length(keys) + 1) + is.na(x), seq_along(labels), labels)
  }
}
