#' Add a Holt-Winters forecast as a feature
#'
#' Adds `<column>_holt_winters`: the forecast for each row from triple exponential smoothing of its
#' series up to `horizon` periods before. A period without a value is taken to have gone as
#' forecast, so rows any distance past the last value get the forecast from there.
#'
#' Each series has its own smoothing. Its level and trend start from a moving average, and its
#' seasonal effects from the first season, which gets `NA`. So does a series that training lacked,
#' or that has under two seasons of values, the latter with a warning.
#'
#' @inheritSection add_lags Series and periods
#' @inheritParams add_lags
#' @param period The length of the season, in periods; 1 for none.
#' @param season `"additive"`, or `"multiplicative"` for positive values whose swings grow with
#'   them.
#' @param alpha,beta,gamma The smoothing of the level, the trend and the season, from 0 to 1. By
#'   default, what makes the squared one-step errors least.
#' @param step The length of a period, as for [add_lags()], but not `"row"`.
#' @inherit add_lags return
#' @references Hyndman, R. J., Koehler, A. B., Ord, J. K. and Snyder, R. D. (2008). *Forecasting
#'   with Exponential Smoothing*, section 2.6. Springer.
#' @family series steps
#' @examples
#' air <- data.frame(month = 1:144, passengers = as.vector(AirPassengers))
#' rec <- fit_recipe(
#'   passengers ~ ., air[1:132, ],
#'   add_holt_winters(time = month, period = 12, season = "multiplicative")
#' )
#' predict(rec, data.frame(month = 133:136))
#' @export
add_holt_winters <- function(..., time, by = NULL, horizon = 1, period = 1, season = "additive",
                             alpha = NULL, beta = NULL, gamma = NULL, step = NULL) {
  if (identical(step, "row")) stop_argument("step", "a length of time", step)
  options <- lookback_options(rlang::enquo(time), rlang::enquo(by), step, horizon)
  check_number(period, min = 1, max = 10000, whole = TRUE)
  check_choice(season, c("additive", "multiplicative"))
  smoothing <- list(alpha = alpha, beta = beta, gamma = if (period == 1) 0 else gamma)
  for (name in names(which(lengths(smoothing) > 0))) {
    check_number(smoothing[[name]], 0, 1, arg = name)
  }
  options <- c(options, smoothing, list(period = period, season = season))
  new_step("add_holt_winters", rlang::enquos(...), options)
}

forecast_features <- function(options) {
  lag <- as.double(options$horizon)
  window <- list(statistic = "forecast", lag = lag, stride = 1, min_count = 1)
  list(window_feature("holt_winters", paste(options$season, "Holt-Winters forecast"), list(window)))
}

holt_winters_states <- function(rows, options) {
  states <- lapply(split(seq_along(rows$x), rows$series), function(at) {
    fit_holt_winters(take_rows(rows, at), options)
  })
  short <- sum(vapply(states, function(state) is.na(state[[1]][[1]]), TRUE))
  if (short > 0) {
    warn_prepline("empty", "{short} series ha{?s/ve} under two seasons, so no forecast.")
  }
  all_series <- function(k) unlist(lapply(states, `[[`, k), use.names = FALSE)
  list(at_start = all_series(1), at_tail = all_series(2))
}

define_window_step("add_holt_winters",
  "a classical forecast is a strong feature", forecast_features, holt_winters_states
)

# The model's state, as in src/core/series/holt_winters.h, at the series' start and at its tail.
fit_holt_winters <- function(rows, options) {
  period <- options$period
  multiplies <- options$season == "multiplicative"
  if (multiplies && any(rows$x <= 0, na.rm = TRUE)) {
    stop_argument("season", "\"additive\" for values that are not all positive", options$season)
  }
  known <- take_rows(rows, is.finite(rows$x))
  if (nrow(known) < 2 * period) {
    return(rep(list(rep(NA_real_, 8 + period)), 2))
  }
  first <- known$period[[1]]
  start <- c(multiplies, first + period, first - 1, starting_values(known, period, multiplies))
  smoothing <- vapply(options[c("alpha", "beta", "gamma")], function(x) as.double(x %||% NA), 0)
  state_with <- function(free) unname(c(replace(smoothing, is.na(smoothing), free), start))
  errors <- function(free) {
    errors <- run_holt_winters_cpp(state_with(free), known$period, known$x)$errors
    if (is.finite(errors)) log(errors + 1e-300) else 1000
  }
  free <- c(0.3, 0.1, 0.1)[is.na(smoothing)]
  if (length(free) > 0) {
    free <- stats::optim(free, errors, method = "L-BFGS-B", lower = 0, upper = 1)$par
  }
  earlier <- take_rows(known, known$is_earlier)
  list(state_with(free), run_holt_winters_cpp(state_with(free), earlier$period, earlier$x)$state)
}

# The level, the trend, and each period's seasonal effect.
starting_values <- function(known, period, multiplies) {
  if (period == 1) {
    return(c(known$x[[1]], 0, multiplies))
  }
  periods <- seq(known$period[[1]], min(known$period[[1]] + period + 9, max(known$period)))
  x <- stats::approx(known$period, known$x, periods)$y
  weights <- if (period %% 2 == 0) c(0.5, rep(1, period - 1), 0.5) else rep(1, period)
  trend <- utils::head(stats::na.omit(as.vector(stats::filter(x, weights / period))), 10)
  line <- stats::lm.fit(cbind(1, seq_along(trend)), trend)$coefficients
  # Only the first season, which gets no forecasts, may shape the effects.
  first <- seq_len(period)
  base <- trend[[1]] + line[[2]] * (first - period %/% 2 - 1)
  effects <- if (multiplies) x[first] / pmax(base, trend[[1]] / 2) else x[first] - base
  c(line, effects[order(periods[first] %% period)])
}
