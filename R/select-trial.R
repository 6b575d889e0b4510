# A model, cross-validated inside a step. `losses(kept, over)` fits it in each fold on the columns
# at those positions, and gives what `over` makes of the held-out `x` and a function that judges any
# such table. Less is better: a metric to maximise has the `sign` -1.
selection_trial <- function(source, columns, options) {
  outcome <- source_outcome(source)
  plan <- plan_folds(source, options, "drop_unimportant", is_kept = FALSE)
  fold <- as.integer(unclass(memory_folds(source, plan)))
  task <- list(truth = source_truth(source), weights = source$design$weights$values)
  metric <- options[["metric"]] %||% if (outcome$type == "numeric") "rmse" else "log_loss"
  task$metrics <- resolve_metrics(metric, outcome, !is.null(task$weights))[1]
  model <- options[["model"]] %||% model_linear
  check_model(model, !is.null(task$weights))
  sign <- if (is_maximised(task, options$maximize)) -1 else 1
  x <- new_data_frame(with_levels(source_rows(source, columns)))
  counted <- which(are_scored(task, seq_along(fold)))
  learnable <- function(test) counted[other_folds(plan, fold[[test[[1]]]])[fold[counted]]]
  held_out <- Filter(function(test) length(learnable(test)) > 0, split(counted, fold[counted]))
  if (length(held_out) == 0) stop_argument("folds", "such that two have rows", options$folds)
  losses <- function(kept, over = function(x, judge) judge(x)) {
    defined_folds(do.call(cbind, with_own_seed(options$seed, lapply(held_out, function(test) {
      trained <- train_model(model, x[kept], task$truth, task$weights, learnable(test))
      over(take_rows(x[kept], test), function(x) {
        sign * unname(score_predictions(task, predict_trained(trained, x), test, counted))
      })
    }))))
  }
  list(
    columns = columns, sign = sign, losses = losses, held_out = held_out, seed = options$seed,
    learnable = learnable, rows = c(task[c("truth", "weights")], list(x = x))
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
  rows <- trial$rows
  in_fold <- function(test) {
    train <- trial$learnable(test)
    weights <- if (!is.null(rows$weights) && takes(importance, "weights")) {
      list(weights = rows$weights[train])
    }
    rlang::inject(importance(take_rows(rows$x, train), rows$truth[train], !!!weights))
  }
  vectors <- if (is.function(importance)) with_own_seed(trial$seed, lapply(trial$held_out, in_fold))
  by_fold <- lapply(vectors %||% list(importance), function(values) {
    values <- importance_vector(values)[trial$columns]
    if (all(is.na(values))) {
      stop_argument("importance", "named by the step's columns", names(values))
    }
    unname(or_else(values, 0))
  })
  Reduce(`+`, by_fold) / length(by_fold)
}
