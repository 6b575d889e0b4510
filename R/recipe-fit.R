format_version <- 1L

#' Fit a recipe
#'
#' Fits steps in order, each on the columns as the earlier ones leave them. The result is plain
#' data that [predict()][predict.prepline_recipe] applies to any rows, also after [saveRDS()].
#'
#' @section Steps and columns:
#' A step takes [tidyselect][tidyselect::language] columns, and with none it takes every predictor
#' that it suits. A column that an earlier filter dropped may still be named, and is passed over.
#' No step drops rows, and a step changes the outcome only if it names it. Rows with a missing
#' outcome are left out of whatever is learned from the outcome.
#'
#' @section The event:
#' For a two-valued outcome the event is 1, `TRUE`, or the second level of a factor, as in [glm()].
#' Text, and numbers other than 0 and 1, need `event`. Only levels that have rows count. An outcome
#' with more values is numeric, or has up to 1,000 classes.
#'
#' @section Large tables:
#' Time and memory grow in step with the rows, columns and levels, except as follows.
#'
#' * Steps that compare every pair of columns grow with their square, and those that also solve a
#'   system with their cube: [drop_correlated()], [drop_correlation_sum()], [bundle_columns()] and
#'   [add_interactions()]; [drop_collinear()], [drop_inflated()] and [add_components()].
#' * [drop_unimportant()] and [drop_dependent()] run a model for each column.
#' * [merge_chaid()], and `typos` in [clean_strings()], compare pairs of levels, and
#'   [encode_dummy()] makes a column for each level.
#' * [add_neighbour_distance()], and neighbours in [impute_missing()], compare each row with every
#'   stored one.
#'
#' @param formula Names the outcome and the predictors: `y ~ .`, `y ~ . - id`, `y ~ a + b`, or
#'   `~ .` without an outcome. Weight, fold and group columns never belong to the dot, nor do
#'   the `by`, `time` and `cutoff` columns of series and histories. A step can still name those.
#' @param data A data frame; a matrix, or a sparse `dgCMatrix` for steps that keep zeros as zeros; a
#'   lazy table from dbplyr or sparklyr; or the path of a Parquet or CSV file. See [databases] for
#'   the last two.
#' @param ... Steps, or lists of steps. A name given to a step can address it later.
#' @param weights Frequency weights, as a vector or a column's name: whole numbers act as repeated
#'   rows, and 0 as an absent one. Positive weights that average below 1 are rescaled to average 1.
#' @param event The value of a two-valued outcome that counts as the event.
#' @return A `prepline_recipe`.
#' @seealso [predict.prepline_recipe()] to apply it, and [tidy.prepline_recipe()] to see what it
#'   learned.
#' @references Gruzdev, A. (2023). *Preliminary Data Preparation in Python*, volume 2, part 3,
#'   section 1.
#' @examples
#' cars <- transform(mtcars, cyl = factor(cyl))
#' rec <- fit_recipe(am ~ wt + hp + cyl, cars, scale_columns(), encode_dummy())
#' rec
#' head(predict(rec, cars))
#'
#' update(rec, data = cars[1:20, ])
#' @export
fit_recipe <- function(formula, data, ..., weights = NULL, event = NULL) {
  data <- local_data(data)
  plan <- start_fit(formula, data, rlang::list2(...), rlang::enquo(weights), event)
  finish_recipe(fit_steps(plan$source, plan$steps))
}

# Checks the arguments that every fit shares, and opens the source. `reserved` columns are
# kept out of the dot.
start_fit <- function(formula, data, steps, weights, event, reserved = NULL) {
  if (is.data.frame(formula)) stop_argument("formula", "a formula, before the data", formula)
  steps <- flatten_steps(steps)
  source <- open_source(data, weights)
  columns <- names(source$kinds)
  source$all_columns <- columns
  steps <- settle_steps(steps, columns)
  roles <- role_columns(steps)
  check_has_columns(columns, roles, "data")
  keys <- lapply(steps, step_keys)
  reserved <- c(reserved, roles, unlist(keys), source$weights_column, source$weights_from)
  terms <- parse_formula(formula, columns, reserved)
  if (any(terms$outcome %in% roles)) {
    stop_prepline("leak", column = terms$outcome, c(
      "Folds cannot come from the outcome {.var {terms$outcome}}.",
      i = "Give {.arg folds} a number, or another column."
    ))
  }
  if (!is.null(terms$outcome)) {
    source$outcome <- describe_outcome(source, terms$outcome, event)
    if (!is.null(source$outcome$type)) source <- source_with_outcome(source)
  } else if (!is.null(event)) {
    check_outcome(NULL, "event =")
  }
  source$role_kinds <- source$kinds[unique(roles)]
  source$carried <- setdiff(intersect(unlist(keys), columns), c(terms$predictors, terms$outcome))
  source$times <- intersect(source$carried, unlist(lapply(keys, `[[`, "time")))
  source$predictors <- terms$predictors
  source$inputs <- source$kinds <- source$kinds[c(terms$predictors, source$carried)]
  list(source = source, steps = steps)
}

settle_steps <- function(steps, columns) {
  lapply(steps, function(step) {
    step$options <- settle_names(step$options, columns)
    step
  })
}

step_keys <- function(step) {
  keys <- step_method(step$type)$keys
  if (!is.null(keys)) keys(step$options)
}

# The predictors as they now stand.
live_columns <- function(source) {
  columns <- names(source$kinds)
  columns[!columns %in% c(source$dropped, source$carried)]
}

role_columns <- function(steps) {
  unlist(lapply(steps, function(step) fold_columns(step$options)), use.names = FALSE)
}

open_source <- function(data, weights) {
  in_database <- inherits(data, "prepline_database")
  if (is_sparse(data)) {
    check_distinct_names(matrix_names(data), "data")
    return(sparse_source(data, weights))
  }
  if (is.matrix(data)) data <- matrix_table(data)
  if (!in_database) check_data_frame(data)
  names <- names(if (in_database) data$kinds else data)
  if (!all(!is.na(names) & nzchar(names) & validUTF8(enc2utf8(names)))) {
    stop_prepline("names", c(
      "Some columns of {.arg data} have no name, or one that is not valid text.",
      i = "Name them, for example with {.fn make.names}."
    ))
  }
  check_distinct_names(names, "data")
  source <- if (in_database) {
    sql_source(data, weights_name(weights, names))
  } else if (nrow(data) > 0) {
    weights <- settle_weights(weights, data)
    c(
      memory_source(data, weights$values),
      list(
        weights_column = weights$column, weights_from = weights$from,
        is_weighted = !is.null(weights$values)
      )
    )
  }
  if (!isTRUE(source$n_rows > 0)) stop_prepline("empty", "{.arg data} has no rows to learn from.")
  source
}

finish_recipe <- function(source) {
  outputs <- live_columns(source)
  needed <- prune_ops(source$ops, outputs)
  outcome <- source$outcome
  read <- c(needed$inputs, unlist(lapply(source$outcome_ops, `[[`, "input")))
  inputs <- source$inputs[names(source$inputs) %in% read]
  if (!is.null(source$cells)) apply_sparse(needed$ops, source$cells, source$n_rows)
  structure(class = "prepline_recipe", list(
    version = format_version,
    predictors = source$predictors,
    outcome = source$outcome,
    weights = source$weights_column %||% source$is_weighted,
    n_rows = as.double(source$n_rows),
    steps = source$steps %||% list(),
    inputs = inputs,
    outcome_input = if (any(outcome$column %in% needed$inputs)) {
      rlang::set_names(outcome$kind, outcome$column)
    },
    ops = needed$ops,
    outcome_ops = source$outcome_ops,
    computed = intersect(outputs, pluck_strings_cpp(needed$ops, "output")),
    outputs = outputs,
    fingerprint = if (is_cross_fitted(needed$ops)) source_fingerprint(source, names(inputs))
  ))
}

check_version <- function(x) {
  version <- if (is.list(x)) x[["version"]]
  if (!is.numeric(version) || length(version) != 1 || !isTRUE(version == format_version)) {
    stop_prepline("version", c(
      "This fit is not in format {format_version}, which this version of prepline reads.",
      i = "If a newer prepline made it, upgrade the package. Otherwise fit it again."
    ))
  }
}
