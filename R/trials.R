# A trial fits some steps and a model on one fold. With `scores_training` it judges the training
# rows too.
new_trial <- function(fold, steps, model, scores_training = FALSE) {
  c(fold, list(steps = steps, model = model, scores_training = scores_training))
}

# Runs the trials, and raises here whatever any of them raised. `streams` number their random ones.
run_trials <- function(study, trials, labels, streams = seq_along(trials), run = run_trial) {
  seeds <- with_own_seed(study$seed, sample.int(.Machine$integer.max, max(streams), TRUE))[streams]
  job <- function(i) with_conditions(with_own_seed(seeds[[i]], run(study, trials[[i]])))
  results <- map_jobs(length(trials), job, study$workers)
  failed <- Position(function(result) !is.list(result) || !is.null(result$error), results)
  if (!is.na(failed)) {
    cause <- if (is.list(results[[failed]])) results[[failed]]$error
    stop_prepline("fold", "Fold {labels[[failed]]} failed.", parent = cause, column = cause$column)
  }
  warnings <- unlist(lapply(results, `[[`, "warnings"), recursive = FALSE)
  for (warning in warnings[!duplicated(lapply(warnings, conditionMessage))]) warning(warning)
  lapply(results, `[[`, "value")
}

# Jobs go in batches, so that progress shows, and the first error ends the run.
map_jobs <- function(size, job, workers) {
  if (is.function(workers)) {
    return(workers(seq_len(size), job))
  }
  results <- vector("list", size)
  advance <- progress_bar("Validating", size)
  for (batch in split(seq_len(size), (seq_len(size) - 1) %/% if (workers > 1) 4 * workers else 1)) {
    results[batch] <- if (workers > 1) {
      parallel::mclapply(batch, job, mc.cores = workers, mc.set.seed = FALSE)
    } else {
      lapply(batch, job)
    }
    if (!all(vapply(results[batch], function(x) is.list(x) && is.null(x$error), TRUE))) {
      return(results[seq_len(max(batch))])
    }
    advance(max(batch))
  }
  results
}

with_conditions <- function(code) {
  old <- options(prepline.quiet = TRUE)
  on.exit(options(old))
  warnings <- list()
  result <- tryCatch(
    withCallingHandlers(
      list(value = code),
      warning = function(warning) {
        warnings[[length(warnings) + 1]] <<- warning
        tryInvokeRestart("muffleWarning")
      }
    ),
    error = function(error) list(error = error)
  )
  c(result, list(warnings = warnings))
}

run_trial <- function(study, trial) {
  started <- proc.time()[["elapsed"]]
  fold <- prepare_fold(study, trial)
  predictor <- train_model(trial$model, fold$x, fold$y, study$weights[fold$train])
  fitted <- proc.time()[["elapsed"]]
  judge <- function(x, rows) {
    predicted <- fold$restore(predictor(x), rows)
    scores <- score_predictions(study, predicted, rows, fold$train)
    list(rows = rows, predicted = predicted, scores = scores)
  }
  result <- judge(fold$new_x(), fold$test)
  seconds <- list(fit = fitted - started, score = proc.time()[["elapsed"]] - fitted)
  c(result, seconds, if (trial$scores_training) list(training = judge(fold$x, fold$train)$scores))
}

# The `recipe` fitted on some rows, the model's `x` and `y`, and the rows that they `train` on.
prepare_training <- function(study, rows, steps) {
  outcome <- study$outcome
  training <- take_rows(study$columns, rows)
  weights <- rlang::quo(!!(study$weights_column %||% study$weights[rows]))
  plan <- start_fit(study$formula, training, steps, weights, stored_event(study), study$reserved)
  recipe <- finish_recipe(fit_steps(plan$source, plan$steps))
  prepared <- predict(recipe, training, training = TRUE)
  # A date that only orders the folds is of no use to a model.
  kinds <- column_kinds(as_columns(prepared, recipe$outputs))
  predictors <- setdiff(recipe$outputs, intersect(study[["time"]], names(which(kinds == "time"))))
  levels <- text_levels(as_columns(prepared, predictors))
  is_scored <- study$is_scored[rows]
  y <- if (outcome$type == "numeric") prepared[[outcome$column]] else study$truth[rows]
  list(
    recipe = recipe, predictors = predictors, levels = levels, train = rows[is_scored],
    x = scored_part(as_columns(prepared, predictors), levels, is_scored), y = y[is_scored]
  )
}

scored_part <- function(columns, levels, is_scored) {
  columns <- with_levels(columns, levels)
  list2DF(if (all(is_scored)) columns else lapply(columns, `[`, is_scored), sum(is_scored))
}

# prepare_training() with the `test` rows that count, and functions that give their predictors and
# restore predictions.
prepare_fold <- function(study, trial) {
  training <- prepare_training(study, trial$train, trial$steps)
  recipe <- training$recipe
  if (study$is_random && "window" %in% pluck_all(recipe$ops, "type", "")) {
    stop_prepline("leak", c(
      "The plan looks back along series, so a random split would train on the future.",
      i = "Use {.code splits = split_forward()}."
    ))
  }
  is_scored <- study$is_scored[trial$test]
  c(training, list(
    test = trial$test[is_scored],
    new_x = function() {
      blind <- take_rows(study$columns[names(study$columns) != study$outcome$column], trial$test)
      prepared <- predict(recipe, blind, training = FALSE)
      scored_part(as_columns(prepared, training$predictors), training$levels, is_scored)
    },
    restore = function(predicted, rows) {
      predicted <- checked_predictions(predicted, length(rows), levels(study$truth))
      if (length(recipe$outcome_ops) == 0) {
        return(predicted)
      }
      restore_outcome(recipe, predicted, take_rows(study$columns, rows))
    }
  ))
}

# Some models number the levels of text afresh in each table, which would scramble them.
text_levels <- function(columns) {
  lapply(Filter(is.character, columns), function(x) sort_bytes(unique(x)))
}

with_levels <- function(columns, levels = text_levels(columns)) {
  as_factor <- function(x, levels) factor(x, union(levels, x))
  replace(columns, names(levels), Map(as_factor, columns[names(levels)], levels))
}

train_model <- function(model, x, y, weights) {
  predictor <- if (is.null(weights)) model(x, y) else model(x, y, weights = weights)
  if (!is.function(predictor)) {
    stop_prepline("model", c(
      "{.arg model} must return a function that predicts, not a {.cls {class(predictor)[[1]]}}.",
      i = "End it with a line such as {.code function(x) predict(fit, x)}."
    ))
  }
  predictor
}

# Plain numbers, or for several classes a matrix with a column for each.
checked_predictions <- function(predicted, n_rows, classes) {
  if (is.data.frame(predicted)) predicted <- as.matrix(predicted)
  width <- if (length(classes) > 2 || is_by_class(predicted)) length(classes) else 1
  is_named <- is_by_class(predicted) && !is.null(colnames(predicted))
  if (is_named && is.numeric(predicted)) {
    # A class that the training rows lacked has no chance.
    given <- score_matrix(predicted, "model")
    at <- match(colnames(given), classes)
    predicted <- if (!anyNA(at)) t(sum_by_group(t(given), at, width))
  }
  if (!is.numeric(predicted) || NROW(predicted) != n_rows || NCOL(predicted) != width) {
    stop_prepline("model", c(
      "The model's predictions have the wrong form.",
      i = "For each row give a number, the event's probability, or a column for each class."
    ))
  }
  if (anyNA(predicted)) {
    stop_prepline("model", c(
      "The model predicts NA for some rows.",
      i = "If it cannot take missing values, add {.fn impute_missing} to the plan."
    ))
  }
  if (width > 2) {
    return(matrix(as.double(predicted), n_rows, width, dimnames = list(NULL, classes)))
  }
  as.double(if (width == 2) predicted[, 2] else predicted)
}

score_predictions <- function(study, predicted, rows, training_rows) {
  vapply(rlang::set_names(names(study$metrics)), function(name) {
    metric <- study$metrics[[name]]
    extra <- c(
      if (!is.null(study$weights)) list(weights = study$weights[rows]),
      # Probabilities that are all 0 or 1 must not be taken for classes.
      if (takes(metric, "undefined") && nlevels(study$truth) == 2) list(threshold = 0.5),
      if (takes(metric, "undefined")) list(undefined = if (nlevels(study$truth) == 2) NA else 0),
      if (takes(metric, "training")) list(training = study$truth[training_rows])
    )
    undefined <- function(error) {
      warn_prepline("undefined", "A fold lacks a class or any outcome, so its {name} is left out.")
      NA_real_
    }
    value <- tryCatch(
      rlang::inject(metric(study$truth[rows], predicted, !!!extra)),
      prepline_error_outcome = undefined, prepline_error_empty = undefined
    )
    if (!is.numeric(value) || length(value) != 1) stop_argument(name, "one number", value)
    as.double(value)
  }, 0)
}
