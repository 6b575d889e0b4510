# Resampling a task. The task gains its `folds` and perhaps a `final` one, and the `metrics` to
# judge them by.
resampled_task <- function(formula, data, splits, metrics, weights, event, workers, seed, model) {
  data <- task_table(formula, data)
  check_workers(workers)
  check_seed(seed)
  splits <- resolve_split(splits, data)
  task <- new_task(formula, data, weights, event, "cross_validate", split_columns(splits))
  check_model(model, !is.null(task$weights))
  metrics <- resolve_metrics(metrics, task$outcome, !is.null(task$weights))
  c(split_rows(splits, data, task$predictors, task$truth), task, list(
    time = splits$options$time, metrics = metrics, workers = workers, seed = seed,
    is_random = splits$type %in% c("folds", "holdout")
  ))
}

check_workers <- function(workers) {
  if (is.function(workers)) {
    return(invisible())
  }
  check_number(workers, min = 1, max = 1024, whole = TRUE)
  if (workers > 1 && .Platform$OS.type == "windows") {
    stop_argument("workers", "a function such as `future.apply::future_lapply` on Windows", workers)
  }
}

shrunk_fold <- function(task, fold, share) {
  size <- max(round(share * length(fold$train)), 2)
  if (!is.null(task$time)) {
    time <- xtfrm(task$table[[task$time]][fold$train])
    return(replace(fold, "train", list(fold$train[time >= utils::tail(time, size)[[1]]])))
  }
  draws <- with_own_seed(task$seed, stats::runif(length(fold$train)))
  stratum <- stratum_numbers(task$truth[fold$train])
  place <- stats::ave(draws, stratum, FUN = function(x) (rank(x) - 1) / length(x))
  replace(fold, "train", list(fold$train[sort(utils::head(order(place, draws), size))]))
}

summarise_scores <- function(scores) {
  new_table(
    metric = colnames(scores), mean = or_else(unname(colMeans(scores, na.rm = TRUE)), NA_real_),
    sd = unname(apply(scores, 2, stats::sd, na.rm = TRUE)), folds = unname(colSums(!is.na(scores)))
  )
}
