# A model, cross-validated inside a step. `losses(kept, over)` fits it in each fold on the columns
# at those positions, and gives what `over` makes of the held-out `x` and a function that judges any
# such table. Less is better: a metric to maximise has the `sign` -1.
selection_trial <- function(source, columns, options) {
  outcome <- source$outcome
  plan <- plan_folds(source, options, "drop_unimportant", is_kept = FALSE)
  fold <- as.integer(unclass(memory_folds(source, plan)))
  truth <- if (outcome$type == "numeric") {
    as.double(source_rows(source, outcome$column)[[1]])
  } else {
    study_truth(source)
  }
  metric <- options[["metric"]] %||% if (outcome$type == "numeric") "rmse" else "log_loss"
  study <- list(
    truth = truth, weights = source$weights,
    metrics = settle_metrics(metric, outcome, source$is_weighted)[1]
  )
  model <- if (is.function(options[["model"]])) options[["model"]] else model_linear
  check_model(model, study)
  sign <- if (is_maximised(study, options$maximize)) -1 else 1
  x <- with_levels(source_rows(source, columns))
  counted <- which(!is.na(truth) & (source$weights %||% 1) > 0)
  held_out <- split(counted, fold[counted])
  if (length(held_out) < 2) stop_argument("folds", "such that two have rows", options$folds)
  training <- function(f, test, kept) {
    train <- setdiff(counted, test)
    f(take_rows(x[kept], train), truth[train], study$weights[train])
  }
  losses <- function(kept, over = function(x, judge) judge(x)) {
    do.call(cbind, with_own_seed(options$seed, lapply(held_out, function(test) {
      predictor <- training(function(...) train_model(model, ...), test, kept)
      over(take_rows(x[kept], test), function(x) {
        predicted <- checked_predictions(predictor(x), length(test), levels(truth))
        sign * unname(score_predictions(study, predicted, test, counted))
      })
    }))) |> defined_folds()
  }
  list(
    columns = columns, sign = sign, losses = losses, held_out = held_out, training = training,
    seed = options$seed
  )
}

defined_folds <- function(losses) {
  is_defined <- !is.na(colSums(losses))
  if (!any(is_defined)) stop_argument("metric", "defined in some fold", NULL)
  losses[, is_defined, drop = FALSE]
}

with_shuffled <- function(x, j) replace(x, j, list(shuffled(x[[j]])))

# Each column's mean worsening, and the standard error of a single round of shuffles.
permutation_importance <- function(trial, repeats) {
  size <- length(trial$columns)
  advance <- progress_bar("Shuffling", size * length(trial$held_out))
  done <- 0
  results <- trial$losses(seq_len(size), function(x, judge) {
    base <- judge(x)
    c(vapply(seq_len(size), function(j) {
      advance(done <<- done + 1)
      worsenings <- replicate(repeats, judge(with_shuffled(x, j))) - base
      c(mean(worsenings), stats::var(worsenings))
    }, c(0, 0)))
  })
  means <- matrix(rowMeans(results), 2)
  list(means[1, ], sqrt(means[2, ] / ncol(results)))
}

supplied_importance <- function(trial, importance) {
  vectors <- if (is.function(importance)) {
    call <- function(x, y, weights) {
      if (is.null(weights) || !takes(importance, "weights")) {
        importance(x, y)
      } else {
        importance(x, y, weights = weights)
      }
    }
    with_own_seed(
      trial$seed, lapply(trial$held_out, trial$training, f = call, kept = seq_along(trial$columns))
    )
  }
  by_fold <- lapply(vectors %||% list(importance), function(values) {
    values <- importance_vector(values)[trial$columns]
    if (all(is.na(values))) {
      stop_argument("importance", "named by the step's columns", names(values))
    }
    unname(or_else(values, 0))
  })
  Reduce(`+`, by_fold) / length(by_fold)
}
