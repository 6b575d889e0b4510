most_samples <- 60

# The report's evidence: each sample's `truth`, `score` and `weights` as `rows`, the tables
# `columns` and `bins` by sample, the scores' `psi`, and a `note` on where the scores come from.
judge_samples <- function(x, data, period, by, model, tables) {
  recipe <- recipe_of(x)
  parts <- Map(function(table, name) {
    if (nrow(table) == 0) stop_prepline("empty", "The table {.val {name}} has no rows.")
    periods <- row_periods(period, table, by)
    labels <- trimws(paste(if (length(data) > 1) name, periods$labels))
    if (rlang::quo_is_null(period)) labels <- name
    list(
      table = table, sample = factor(labels[periods$number], labels),
      truth = sample_truth(recipe, table),
      weights = sample_weights(recipe, table)
    )
  }, data, names(data))
  all <- lapply(rlang::set_names(c("sample", "truth", "weights")), function(field) {
    join_parts(lapply(parts, `[[`, field))
  })
  labels <- levels(all$sample)
  stop_past_limit("period", length(labels), most_samples, "parts", "Choose a longer `by`.")
  judged <- if (is_card(x)) {
    judge_card(x, parts, tables)
  } else {
    judge_recipe(x, parts, all, model, tables)
  }
  counted <- which(!is.na(all$truth) & all$weights > 0)
  scored <- list(truth = all$truth, score = judged$score, weights = all$weights)
  rows <- lapply(split(counted, all$sample[counted]), take_rows, table = scored)
  c(judged, list(rows = rows, labels = labels, outcome = recipe$outcome))
}

join_parts <- function(parts) vctrs::vec_c(!!!unname(parts))

judge_card <- function(card, parts, tables) {
  watches <- lapply(parts, function(part) monitor(card, part$table, !!part$sample, tables = tables))
  gathered <- function(name) {
    table <- stack_tables(lapply(watches, `[[`, name))
    replace(table, "period", list(as.character(table$period)))
  }
  scores <- lapply(parts, function(part) {
    predict(card, part$table, training = if_recognised, tables = tables)
  })
  list(
    score = join_parts(scores), psi = gathered("periods")[c("period", "n", "psi", "drift")],
    columns = gathered("columns"), bins = gathered("bins"), baseline = "the training rows"
  )
}

# For a model, or for a recipe, which is judged through a model fitted to the first table. `all` has
# the `sample`, `truth` and `weights` of all the parts' rows.
judge_recipe <- function(x, parts, all, model, tables) {
  recipe <- recipe_of(x)
  first <- parts[[1]]
  first_name <- names(parts)[[1]]
  prepared <- lapply(parts, function(part) {
    predict(recipe, part$table, training = if_recognised, tables = tables)
  })
  kinds <- output_kinds(recipe$program)
  usable <- names(which(kinds != "time" & kinds != "other"))
  fit <- if (fit_kind(x) == "model") {
    x
  } else if (!all(is.na(first$truth))) {
    weights <- if (!all(first$weights == 1)) first$weights
    ignored <- setdiff(recipe$outputs, usable)
    with_own_seed(1, {
      fit_on_prepared(recipe, first$table, prepared[[1]], first$truth, weights, model, ignored)
    })
  }
  score <- if (!is.null(fit)) {
    join_parts(lapply(parts, function(part) {
      predict_model(fit, part$table, training = if_recognised, tables = tables)
    }))
  }
  rate <- all$truth
  if (is.factor(rate)) rate <- if (nlevels(rate) == 2) as.integer(rate) - 1 else NA
  rate <- rep_len(rate, length(all$sample))
  rows <- drift_rows(as.integer(all$sample), levels(all$sample), all$weights, rate)
  is_first <- seq_along(all$sample) <= nrow(first$table)
  bins <- ranked_bins(recipe)
  drifts <- lapply(union(intersect(bins$column, usable), usable), function(column) {
    values <- lapply(prepared, function(table) {
      if (is.numeric(table[[column]])) as_numbers(table[[column]]) else column_of(table, column)
    })
    if (!is.numeric(values[[1]]) && length(unique(lapply(values, class))) > 1) {
      values <- lapply(values, as.character)
    }
    woe <- if (!is.null(bins)) take_rows(bins, bins$column == column)
    column_drift(column, join_parts(values), rows, is_first, woe)
  })
  list(
    score = score %||% rep(NA_real_, length(is_first)),
    psi = if (is.vector(score)) column_drift("score", score, rows, is_first, NULL)$columns[-2],
    columns = stack_tables(lapply(drifts, `[[`, "columns")),
    bins = stack_tables(lapply(drifts, `[[`, "bins")),
    baseline = paste("the table", first_name),
    note = if (fit_kind(x) == "model") {
      "Figures for the rows that the model was trained on flatter it."
    } else {
      sprintf("A recipe gives no score. These figures are for a model fitted to %s.", first_name)
    }
  )
}

# One column's shares, rates and PSI by sample, over bins that the first table decides.
column_drift <- function(column, values, rows, is_first, woe) {
  bin <- report_binning(values[is_first], woe)(values)
  baseline <- sum_by_group(cbind(rows$counts[is_first, 1]), as.integer(bin)[is_first], nlevels(bin))
  drift <- measure_drift(rows, as.integer(bin), c(baseline))
  bins <- take_rows(drift$bins, drift$bins$bin %in% drift$bins$bin[drift$bins$n > 0])
  list(
    columns = rlang::inject(new_table(period = rows$labels, column = column, !!!drift$samples[-1])),
    bins = new_table(
      period = rows$labels[bins$period], column = column, bin = levels(bin)[bins$bin], n = bins$n,
      share = bins$share, rate = bins$rate
    )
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
      bin <- or_else(findInterval(x, cuts, left.open = TRUE) + 1, length(labels))
      factor(bin, seq_along(labels), labels)
    })
  } else {
    counts <- tabulate(match(reference, distinct), length(distinct))
    keys <- distinct[sort(utils::head(order(-counts), 12))]
    labels <- if (is.numeric(keys)) sprintf("%.4g", keys) else as.character(keys)
    keys <- as.vector(keys)
  }
  labels <- make.unique(c(labels, "(other)", "(missing)"), " #")
  function(x) {
    factor(match(as.vector(x), keys, length(keys) + 1) + is.na(x), seq_along(labels), labels)
  }
}
