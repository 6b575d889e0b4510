# A full check of a fit that came from outside, or that is about to leave. predict() relies instead
# on the cheap checks that the C++ bindings make.

fit_kinds <- c("recipe", "scorecard", "calibrator")

is_card <- function(x) inherits(x, "prepline_scorecard")

recipe_of <- function(x) if (is_card(x)) x$recipe else x

check_fit <- function(x, arg = rlang::caller_arg(x)) {
  if (!inherits(x, paste0("prepline_", fit_kinds))) {
    stop_argument(arg, "a fitted recipe, scorecard or calibrator", x)
  }
  check_version(x)
  if (is_calibrator(x)) {
    return(validate_calibrator(x))
  }
  validate_recipe(recipe_of(x))
  if (is_card(x)) validate_card(x)
}

# Tests of one field each.
is_names <- function(x) is.character(x) && !anyNA(x) && all(validUTF8(x))
is_name <- function(x) is_names(x) && length(x) == 1
is_name_set <- function(x) is_names(x) && !anyDuplicated(x)
is_finite_number <- function(x) is.numeric(x) && length(x) == 1 && is.finite(x)
is_ascending <- function(x) is.double(x) && !anyNA(x) && !is.unsorted(x, strictly = TRUE)
is_table <- function(x) {
  is.list(x) && rlang::is_named(x) && all(vapply(x, rlang::is_bare_atomic, TRUE)) &&
    length(unique(lengths(x))) == 1
}
optional <- function(test) function(x) is.null(x) || test(x)
one_of <- function(...) function(x) rlang::is_string(x, c(...))
positions_to <- function(size) function(x) is.integer(x) && all(x >= 1 & x <= size, na.rm = TRUE)
table_with <- function(...) {
  types <- c(...)
  function(x) {
    is.data.frame(x) && is_table(x) && identical(vapply(x, typeof, "")[names(types)], types)
  }
}

require_fields <- function(.x, .what, ...) {
  if (!is.list(.x) || anyDuplicated(names(.x))) {
    stop_damaged(paste(.what, "is not a list of fields"))
  }
  tests <- list(...)
  for (i in seq_along(tests)) {
    field <- names(tests)[[i]]
    if (!isTRUE(tests[[i]](.x[[field]]))) {
      stop_damaged(sprintf("the field `%s` of %s is missing or wrong", field, .what))
    }
  }
}

validate_recipe <- function(x) {
  all_kinds <- c("number", "time", "other", category_kinds)
  require_fields(
    x, "the recipe",
    version = function(x) isTRUE(x == format_version),
    predictors = is_name_set, outputs = is_name_set, computed = is_name_set,
    n_rows = is_finite_number, steps = rlang::is_bare_list, ops = rlang::is_bare_list,
    weights = function(x) rlang::is_bool(x) || is_name(x),
    outcome_input = optional(function(x) one_of(all_kinds)(x) && is_name(names(x))),
    inputs = function(x) is_names(x) && is_name_set(names(x)) && all(x %in% all_kinds)
  )
  if (!is.null(x[["outcome"]])) validate_outcome(x[["outcome"]], all_kinds)
  if (!is.null(x[["fingerprint"]])) {
    require_fields(
      x[["fingerprint"]], "the fingerprint",
      table = optional(is_finite_number), columns = optional(is_name_set),
      sample = optional(is_ascending)
    )
  }
  for (step in x$steps) validate_step(step)
  kinds <- validate_ops(x$ops, c(x$inputs, x[["outcome_input"]]), x$steps)
  made <- intersect(x$outputs, pluck_all(x$ops, "output", ""))
  if (!is.null(x[["outcome_ops"]])) {
    require_fields(x, "the recipe", outcome = is.list, outcome_ops = rlang::is_bare_list)
    validate_ops(x$outcome_ops, c(x$inputs, rlang::set_names("number", x$outcome$column)), x$steps)
  }
  is_whole <- all(x$outputs %in% names(kinds)) && identical(x$computed, made) &&
    is_cross_fitted(x$ops) == !is.null(x[["fingerprint"]])
  if (!is_whole) stop_damaged("its outputs do not match its operations")
}

validate_outcome <- function(outcome, kinds) {
  type <- if (is.list(outcome)) outcome[["type"]]
  has_classes <- rlang::is_string(type, c("binary", "multiclass"))
  require_fields(
    outcome, "the outcome",
    column = is_name, kind = one_of(kinds),
    type = optional(one_of("binary", "multiclass", "numeric")),
    problem = function(x) is.null(type) == is_name(x),
    center = function(x) !identical(type, "numeric") || is_finite_number(x),
    classes = function(x) {
      !has_classes || (is.atomic(x) && !anyNA(x) && (length(x) == 2) == (type == "binary"))
    },
    weights = function(x) !has_classes || (is.double(x) && length(x) == length(outcome$classes))
  )
}

validate_step <- function(step) {
  require_fields(
    step, "a step",
    type = is_name, name = is_name, summary = is_name, columns = is_name_set,
    selection = optional(is_name_set), options = rlang::is_bare_list,
    details = optional(function(x) is.list(x) && all(vapply(x, is_table, TRUE))),
    notes = optional(table_with(column = "character", action = "character")),
    edits = optional(table_with(vapply(no_edits(), typeof, "")))
  )
  fields <- vapply(step_method(step$type)$fields(), typeof, "")
  require_fields(step, "a step", table = table_with(fields))
  folds <- step[["folds"]]
  if (!is.null(folds)) {
    require_fields(
      folds, "a step's folds",
      count = function(x) is_finite_number(x) && x %in% 2:most_folds,
      column = optional(is_name), group = optional(is_name),
      seed = function(x) !is.null(folds[["column"]]) || (is_finite_number(x) && x >= 0),
      values = function(x) is.null(folds[["column"]]) || (is.atomic(x) && length(x) == folds$count)
    )
  }
}

validate_card <- function(card) {
  recipe <- card$recipe
  columns <- recipe$outputs
  with_numbers <- function(fields, ...) table_with(rlang::rep_named(fields, "double"), ...)
  require_fields(
    card, "the scorecard",
    recipe = function(x) identical(x$outcome$type, "binary") && identical(x$computed, columns),
    table = with_numbers(
      c("lower", "upper", "n", "share", "events", "rate", "woe", "iv", "points"),
      column = "character", bin = "character", flag = "character"
    ),
    coefficients = with_numbers(c("estimate", "std_error", "vif"), term = "character"),
    scores = with_numbers(c("lower", "upper", "n", "events")),
    statistics = with_numbers(c("n", "gini", "ks")),
    excluded = table_with(column = "character", stage = "character", reason = "character"),
    slots = function(x) rlang::is_bare_list(x) && length(x) == length(columns),
    refit = optional(is_name),
    calibrator = optional(function(x) is.list(x) && length(x$inputs) == 1)
  )
  if (!is.null(card[["calibrator"]])) validate_calibrator(card$calibrator)
  require_fields(
    card[["options"]], "the scorecard's options",
    base_score = is_finite_number, base_odds = is_finite_number, pdo = is_finite_number,
    penalty = is_finite_number
  )
  table <- card$table
  slots_match <- Map(function(op, slots) {
    op$kind == "number" && positions_to(nrow(table))(slots) &&
      identical(table$woe[slots], op[["values"]]) && all(table$column[slots] == op$output)
  }, recipe$ops[binning_positions(card)], card$slots)
  is_whole <- c(
    unlist(slots_match), identical(card$coefficients$term[-1], columns), nrow(table) > 0,
    is.finite(c(table$points, table$n, card$coefficients$estimate[seq_len(length(columns) + 1)]))
  )
  if (!isTRUE(all(is_whole))) stop_damaged("its card does not match its bins and model")
}
