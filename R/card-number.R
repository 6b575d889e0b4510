# What differs on a card for a number, or for a share such as loss given default. Such a card's
# options have its `family`. A share has log odds, and so the usual scale of points.

is_numeric_card <- function(card) !is.null(card$options[["family"]])

check_two_classes <- function(card, what) {
  if (is_numeric_card(card)) {
    stop_prepline("outcome", column = card$recipe$outcome$column, c(
      "{what} needs a card for two classes, but {.var {card$recipe$outcome$column}} is a number.",
      i = "Judge its predictions with {.fn metric_all}, and refit it whole with {.fn update}."
    ))
  }
}

# The options with the `family` for a numeric outcome.
with_card_family <- function(options, source) {
  outcome <- source_outcome(source)
  if (outcome$type != "numeric") {
    if (!is.null(options[["family"]])) {
      stop_argument("family", "NULL for two classes", options$family)
    }
    return(options)
  }
  if (!is_joint(options) || !is.null(options[["calibrate"]])) {
    stop_prepline("outcome", column = outcome$column, c(
      "{.var {outcome$column}} is a number, but a classic or calibrated card needs two classes.",
      i = "Recode it to good and bad, with NA for rows that are neither; or for a card of the number
           itself, use {.code method = \"joint\"} and no {.arg calibrate}."
    ))
  }
  source$state$ops <- list()
  prebins <- finite_prebins(source, outcome$column, max_distinct = 5)[[1]]
  are_codes <- all(prebins$lower == prebins$upper & prebins$lower %% 1 == 0)
  if (are_codes && is.null(options[["family"]])) {
    stop_prepline("outcome", column = outcome$column, c(
      "{.var {outcome$column}} has only the values {prebins$lower}, which may be codes of classes.",
      i = "Recode it to good and bad, with NA for rows that are neither; or if it is an amount, set
           {.code family = \"gaussian\"}."
    ))
  }
  range <- prebin_range(prebins)
  is_share <- all(range >= 0 & range <= 1)
  options$family <- options[["family"]] %||% if (is_share) "share" else "gaussian"
  number_family(range, options$family)
  options
}

# The points for a unit of the link, the base points at a link of 0, and the step that points are
# rounded to. A number's points are in its own units, and `spread` is its standard deviation.
points_scale <- function(options, spread) {
  if (identical(options[["family"]], "gaussian")) {
    return(list(slope = 1, base = 0, digits = -floor(log10(spread / 30))))
  }
  factor <- options$pdo / log(2)
  list(slope = -factor, base = options$base_score - factor * log(options$base_odds), digits = 0)
}

# The model on the binned columns, as unit_model() gives for two classes. Its `errors` are the
# standard deviations of the outcome and of the residuals.
numeric_unit_model <- function(model, columns, options) {
  link <- centred_link(model$fit$links[[1]], model$terms)
  rows <- model$rows
  at <- c(1, 1 + match(columns, names(model$terms)))
  mean_of <- function(x) stats::weighted.mean(x, rows$weights)
  residuals <- link$gradients * model$fit$dispersion / rows$weights
  list(
    columns = columns, coefficients = c(link$intercept, rep(1, length(columns))), converged = TRUE,
    sums = list(information = scale_model(model)$sums$information[at, at, drop = FALSE]),
    penalty = options$penalty,
    errors = sqrt(c(mean_of((rows$outcome - mean_of(rows$outcome))^2), mean_of(residuals^2)))
  )
}

numeric_statistics <- function(model, scores) {
  n <- sum(scores$n)
  errors <- model$errors
  new_table(
    n = n, mean = sum(scores$events) / n, rmse = errors[[2]],
    r_squared = 1 - (errors[[2]] / errors[[1]])^2
  )
}
