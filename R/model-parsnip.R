# A parsnip specification as a model; ?model_linear says what a model is.

is_parsnip <- function(model) inherits(model, "model_spec")

# The argument `model` as a checked function.
as_model <- function(model, is_weighted = FALSE) {
  if (is_parsnip(model)) {
    rlang::check_installed(c("hardhat", "parsnip", "workflows"), "to fit a parsnip model.")
    model <- parsnip_model(model)
  }
  check_model(model, is_weighted)
  model
}

parsnip_model <- function(spec) {
  force(spec)
  function(x, y, weights = NULL) fit_parsnip(spec, x, y, weights)
}

parsnip_arguments <- function(spec) c(spec$args, spec$eng_args)

# A workflow makes dummies for the engines that need them and, unlike parsnip's own formula method,
# keeps rows with gaps.
fit_parsnip <- function(spec, x, y, weights) {
  spec <- settled_spec(spec, y, !is.null(weights))
  data <- with_syntactic_names(x)
  data$.outcome <- if (is.factor(y)) droplevels(y) else y
  flow <- workflows::workflow(rlang::new_formula(quote(.outcome), quote(.), baseenv()), spec)
  if (!is.null(weights)) {
    # Either sort of case weights reaches the engine as plain numbers.
    data$.weights <- hardhat::importance_weights(plain_weights(weights))
    flow <- workflows::add_case_weights(flow, ".weights")
  }
  flow <- generics::fit(flow, data)
  parsnip_predictor(workflows::extract_fit_parsnip(flow), workflows::extract_mold(flow)$blueprint)
}

# Many engines paste names into formulas.
with_syntactic_names <- function(x) {
  rlang::set_names(x, make.names(c(".outcome", ".weights", names(x)), unique = TRUE)[-(1:2)])
}

# The specification with the mode that the outcome calls for, if it can be fitted.
settled_spec <- function(spec, y, is_weighted) {
  mode <- if (is.factor(y)) "classification" else "regression"
  if (spec$mode == "unknown") spec <- parsnip::set_mode(spec, mode)
  if (spec$mode != mode) {
    stop_prepline("model", c(
      "{.fn {class(spec)[[1]]}} is set up for {spec$mode}, but the outcome calls for {mode}.",
      i = "Choose a model of that mode. An outcome with two values counts as classes."
    ))
  }
  is_open <- function(x) rlang::is_call(rlang::quo_squash(x), "tune")
  open <- names(Filter(is_open, parsnip_arguments(spec)))
  if (length(open) > 0) {
    stop_prepline("model", c(
      "The model's {.arg {open}} {?is/are} still {.code tune()}.",
      i = "Give a value, or list values to try in the {.arg options} of {.fn search_plan}."
    ))
  }
  if (is_weighted && !parsnip::case_weights_allowed(spec)) {
    stop_prepline("model", c(
      "The engine {.val {spec$engine}} takes no case weights, but the rows are weighted.",
      i = "Choose another engine, or leave out {.arg weights}."
    ))
  }
  spec
}

# Probabilities go by their class's name, so it does not matter which the engine calls the event.
parsnip_predictor <- function(fit, blueprint) {
  force(list(fit, blueprint))
  function(x) {
    # Some engines cannot predict for no rows.
    if (nrow(x) == 0) {
      classes <- fit$lvl
      return(matrix(0, 0, max(length(classes), 1), dimnames = list(NULL, classes)))
    }
    x <- hardhat::forge(with_syntactic_names(x), blueprint)$predictors
    if (fit$spec$mode == "regression") {
      return(parsnip::predict.model_fit(fit, x, type = "numeric")$.pred)
    }
    chances <- parsnip::predict.model_fit(fit, x, type = "prob")
    as.matrix(rlang::set_names(chances, sub("^[.]pred_", "", names(chances))))
  }
}
