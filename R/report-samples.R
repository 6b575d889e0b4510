most_samples <- 60

# The report's evidence:
#
#   parts     for each table, its `name`, `source`, `truth` and `look`, and what monitor() sees in
#             the `whole` of it and in each of its `periods`
#   crossed   the training table's cross-validated `rows`, or a `note` on why there are none
#   rows      each sample's `truth`, `score` and `weights`, with its `labels` and `sources`
#   psi, columns, bins   monitor()'s tables, by sample
judge_samples <- function(x, data, period, by, model, tables, options) {
  recipe <- recipe_of(x)
  check_has_record(x, "A report on `data`")
  for (name in names(data)) {
    if (nrow(data[[name]]) == 0) stop_prepline("empty", "The table {.val {name}} has no rows.")
  }
  roles <- table_roles(x, data, options$training, tables)
  first <- data[[roles$first]]
  fit <- if (fit_kind(x) == "recipe") stand_in_model(x, first, model, tables) else x
  baseline <- if (!is_card(x)) monitor_baseline(fit, first, tables)
  periods <- Map(named_periods, data, names(data), list(period), by, length(data) > 1)
  labels <- unlist(lapply(periods, `[[`, "labels"), use.names = FALSE)
  stop_past_limit("period", length(labels), most_samples, "parts", "Choose a longer `by`.")
  parts <- Map(function(table, name, periods, source) {
    look <- look_at(fit, table, tables, baseline)
    watch <- function(periods) {
      rows <- watched_rows(recipe, table, periods, sample_weights(recipe, table), options$limits)
      c(watch_rows(look, rows), list(rows = rows))
    }
    whole <- watch(list(number = rep(1L, nrow(table)), labels = name))
    list(
      name = name, source = source, table = table, truth = sample_truth(recipe, table), look = look,
      whole = whole, periods = if (rlang::quo_is_null(period)) whole else watch(periods)
    )
  }, data, names(data), periods, roles$sources)
  gathered <- function(name) stack_tables(lapply(parts, function(part) part$periods[[name]]))
  psi <- gathered("periods")[c("period", "n", "psi", "drift")]
  list(
    parts = parts, labels = labels, outcome = recipe$outcome, limits = options$limits,
    group = recipe$design[["group"]], has_scale = has_scale(x),
    rows = unlist(lapply(unname(parts), function(x) scored_samples(x, x$periods)), FALSE),
    crossed = if (options$cross_validate) crossed_rows(x, parts[[roles$first]], roles$is_own),
    psi = if (!all(is.na(psi$psi))) psi, columns = gathered("columns"), bins = gathered("bins"),
    baseline = if (is_card(x)) "the training rows" else paste(
      "the table", names(data)[roles$first]
    ),
    note = c(roles$notes, if (fit_kind(x) == "recipe" && fit_kind(fit) == "model") {
      paste(
        "A recipe gives no score. These figures are for a model fitted to",
        paste0(names(data)[roles$first], ".")
      )
    })
  )
}

named_periods <- function(table, name, period, by, is_one_of_many) {
  periods <- row_periods(period, table, by)
  labels <- trimws(paste(if (is_one_of_many) name, periods$labels))
  replace(periods, "labels", list(if (rlang::quo_is_null(period)) name else labels))
}

# The rows with an outcome in each sample of a part's `watch`.
scored_samples <- function(part, watch) {
  weights <- watch$rows$counts[, 1]
  counted <- which(!is.na(part$truth) & weights > 0 & !is.null(part$look$predicted))
  labels <- watch$rows$labels
  by_sample <- split(counted, factor(watch$rows$sample[counted], seq_along(labels)))
  lapply(rlang::set_names(by_sample, labels), function(at) {
    list(
      truth = part$truth[at], score = vctrs::vec_slice(part$look$predicted %||% double(), at),
      weights = weights[at], source = part$source
    )
  })
}

# Each table's source, which table is the `first` to learn from, and whether that `is_own`: the very
# table that the fit learned from. In doubt a table counts as training rows, which earn no pass.
table_roles <- function(x, data, training, tables) {
  is_own <- vapply(data, has_training_counts, TRUE, x = x)
  first <- match(TRUE, is_own, 1)
  # A recipe's model is fitted here, to the first table.
  if (!training && fit_kind(x) != "recipe") {
    return(list(first = 1, is_own = FALSE, sources = rep("held out", length(data))))
  }
  is_first <- seq_along(data) == first
  columns <- c(recipe_of(x)$outcome$column, recipe_of(x)$predictors)
  is_shared <- !is_first & vapply(data, shares_rows, TRUE, data[[first]], columns)
  is_later <- !is_first & !is_shared & vapply(data, has_adjusted_card, TRUE, x, tables)
  list(
    first = first, is_own = is_own[[first]],
    sources = ifelse(is_first | is_shared | is_later, "training", "held out"),
    notes = c(
      if (!any(is_own) && fit_kind(x) != "recipe") {
        paste(
          "The table", names(data)[[first]], "is not the one that the fit learned from, but may",
          "hold some of its rows, so it counts as training rows. If it holds none, set",
          "training = FALSE."
        )
      },
      sprintf(
        "The table %s repeats rows of %s, so it counts as training rows.",
        names(data)[is_shared], names(data)[[first]]
      ),
      sprintf(
        "The card was refitted or calibrated on the table %s, so that counts as training rows.",
        names(data)[is_later]
      )
    )
  )
}

has_training_counts <- function(table, x) {
  recipe <- recipe_of(x)
  truth <- sample_truth(recipe, table)
  if (!recipe$n_rows %in% c(nrow(table), sum(!is.na(truth)))) {
    return(FALSE)
  }
  if (!is.factor(truth)) {
    return(TRUE)
  }
  counts <- tapply(sample_weights(recipe, table), truth, sum, default = 0)
  shares <- function(n) proportions(as.double(n))
  isTRUE(all.equal(shares(counts), shares(recipe$outcome$weights)))
}

# Whether a card's partial refit, or its calibrator, learned from this table.
has_adjusted_card <- function(table, x, tables) {
  if (!is_card(x) || is.null(x[["refit"]] %||% x[["calibrator"]])) {
    return(FALSE)
  }
  truth <- sample_truth(x$recipe, table)
  weights <- sample_weights(x$recipe, table) * !is.na(truth)
  if (sum(weights) == 0) {
    return(FALSE)
  }
  raw <- with_calibrator(x, NULL)
  predicted <- function(type) predict(raw, table, type, training = if_recognised, tables = tables)
  has_mean <- function(values, mean) isTRUE(abs(row_mean(values, weights) - mean) < 1e-9)
  has_mean(stats::qlogis(predicted("prob")), x$calibrator[["mean_log_odds"]]) ||
    (!is.null(x[["refit"]]) && has_mean(predicted("points"), sum(x$table$share * x$table$points)))
}

# Whether a table repeats clearly more rows of `training` than that repeats of its own.
shares_rows <- function(table, training, columns) {
  columns <- Reduce(intersect, list(columns, names(table), names(training)))
  if (length(columns) == 0) {
    return(FALSE)
  }
  keys <- function(x) new_data_frame(lapply(as_columns(x, columns), numbers_or_text))
  pair <- lapply(list(table, training), keys)
  is_alike <- mapply(function(a, b) typeof(a) == typeof(b), pair[[1]], pair[[2]])
  pair <- lapply(pair, `[`, is_alike)
  by_chance <- mean(vctrs::vec_duplicate_detect(pair[[2]]))
  margin <- 0.05 + 4 * sqrt(by_chance * (1 - by_chance) * (1 / nrow(table) + 2 / nrow(training)))
  mean(vctrs::vec_in(pair[[1]], pair[[2]])) > by_chance + margin
}

# A recipe is judged through a model fitted to a table; or by itself, if that has no outcome.
stand_in_model <- function(recipe, table, model, tables) {
  truth <- sample_truth(recipe, table)
  if (all(is.na(truth))) {
    return(recipe)
  }
  prepared <- predict(recipe, table, training = if_recognised, tables = tables)
  weights <- sample_weights(recipe, table)
  ignored <- names(which(output_kinds(recipe$program) == "time" |
    output_kinds(recipe$program) == "other"))
  with_own_seed(1, {
    fit_on_prepared(recipe, table, prepared, truth, if (!all(weights == 1)) weights, model, ignored)
  })
}

# A card that cannot be built again still gets its report, which says why this part is absent.
crossed_rows <- function(x, part, is_own) {
  if (!is_card(x) || !is_own) {
    return(NULL)
  }
  if (!is.null(x[["refit"]])) {
    return(list(note = "The card was partly refitted, which cross-validation cannot repeat."))
  }
  tryCatch(
    {
      predictions <- cross_validate(x, part$table)$predictions
      list(
        name = paste0(part$name, ", cross-validated"),
        rows = list(
          truth = part$truth[predictions$row], score = predictions$predicted,
          weights = part$whole$rows$counts[predictions$row, 1], source = "cross-validated",
          group = part$whole$rows$group[predictions$row]
        )
      )
    },
    prepline_error = function(error) {
      cause <- cli::ansi_strip(rlang::cnd_header(error))[[1]]
      list(note = paste("The card could not be cross-validated.", cause))
    }
  )
}
