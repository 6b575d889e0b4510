#' Add a series' trend, and remove it
#'
#' Use this for a series that grows or falls steadily. It fits a straight line in time to each
#' series by least squares, and adds it as `<column>_trend`. Rows after the series' last training
#' value get the line through all its values. A tree cannot extend a trend, so for trees take it out
#' of the outcome with `remove`, and put it back into the predictions with [restore_outcome()].
#'
#' So that no training row sees its future, each gets a line through earlier values only. That line
#' is fitted again whenever the series has grown by 30%. Until the earlier values span four periods,
#' and after a long gap, their mean is used instead. A series' first period has no earlier value, so
#' its trend is `NA`, and `remove` takes out that period's own mean. [fit_model()] leaves such rows
#' out of training. To train on them, or to predict them with a model that takes no missing values,
#' follow with [impute_missing()].
#'
#' The fit and its SQL hold every line: about 25 for a series of 1,000 periods.
#'
#' A series that training did not have gets the trend of all the series together. A row without a
#' time gets `NA`.
#'
#' With `remove = "divide"`, the trend must be positive. It is an error if the line through all of a
#' series' values reaches 0 on a training row; if it does so on a later row, the result is `NA`.
#' Zeros at the start of a series are treated like its first period.
#'
#' @inheritParams add_holt_winters
#' @param remove Whether to take the trend out of the column: `"none"` leaves the column as it is,
#'   `"subtract"` subtracts the trend, and `"divide"` divides by it.
#' @return A step for [fit_recipe()]. Its table has a row for each `column` and `series`, with the
#'   `output`, the full line's `intercept` at the first training period, and its `slope` for one
#'   `step`.
#' @inherit add_lags references
#' @family series steps
#' @examples
#' air <- data.frame(month = 1:144, passengers = as.vector(AirPassengers))
#' rec <- fit_recipe(passengers ~ ., air[1:108, ], add_trend(time = month, remove = "divide"))
#' head(predict(rec, air))
#' restore_outcome(rec, c(1, 1.1), air[109:110, ])
#' @export
add_trend <- function(..., time, by = NULL, remove = "none", step = NULL) {
  options <- series_options(rlang::enquo(time), rlang::enquo(by), step, takes_rows = FALSE)
  check_choice(remove, c("none", "subtract", "divide"))
  new_step("add_trend", rlang::enquos(...), c(options, list(remove = remove)))
}

define_step("add_trend",
  accepts = "number",
  reads_outcome = "by default",
  keys = series_keys,
  follows_design = TRUE,
  why = "a model must know where the series is heading",
  fields = list(
    column = character(), output = character(), series = character(), intercept = double(),
    slope = double(), step = character()
  ),
  fit = function(source, columns, options) {
    outcome <- source_outcome(source)
    if (any(columns %in% outcome$column)) {
      named_outcome(outcome$column, outcome, list(takes_outcome = TRUE), "add_trend")
    }
    line <- counted_periods(source, timeline(source, options), options$time)
    key <- if (!is.null(options$by)) hidden_name("series", source)
    ops <- c(line$ops, if (!is.null(key)) key_ops(source, options$by, key))
    source <- source_with_columns(source, ops, numbers = columns)
    result <- gather_features(lapply(columns, trend_result, source, line, key, options$remove), ops)
    replace(result, "hidden", list(setdiff(result$hidden, columns)))
  },
  plot = function(table, outcome) {
    table[c("level", "n")] <- list(table$series, 1)
    plot_levels(table, table$slope, paste("Slope for", table$step[[1]]))
  }
)

trend_result <- function(column, source, line, key, remove) {
  rows <- source_distinct_rows(source, c(line$period, column, key))
  rows <- take_rows(rows, is.finite(rows[[1]]) & is.finite(rows[[2]]))
  keys <- if (!is.null(key)) sort_bytes(unique(rows[[3]]))
  n_series <- max(length(keys), 1)
  series <- if (is.null(key)) rep(1L, nrow(rows)) else match(rows[[3]], keys)
  rows <- new_table(t = rows[[1]], x = rows[[2]], w = rows[[length(rows)]])
  pieces <- trend_pieces(rows, series, n_series, remove == "divide")
  lines <- take_rows(pieces, !duplicated(pieces$series, fromLast = TRUE))
  if (remove == "divide" && any(lines$intercept[series] + lines$slope[series] * rows$t <= 0)) {
    stop_prepline("argument", column = column, c(
      "The trend of {.var {column}} is not always positive, so it cannot divide it.",
      i = "Use {.code remove = \"subtract\"}."
    ))
  }
  if (!is.null(key)) {
    pooled <- trend_pieces(rows, rep(1L, nrow(rows)), 1, remove == "divide")
    pieces <- stack_tables(list(pieces, replace(pooled, "series", list(pooled$series + n_series))))
  }
  names <- hidden_names(paste(c("place", "intercept", "slope", "baseline"), column), source)
  output <- paste0(column, "_trend")
  ops <- c(
    piece_ops(pieces, line$period, key, keys, names[1:3]),
    list(op_formula(output, quote(a + b * t), a = names[[2]], b = names[[3]], t = line$period))
  )
  if (remove != "none") {
    baseline <- op_formula(names[[4]], quote(coalesce(trend, a)), trend = output, a = names[[2]])
    ops <- c(ops, list(baseline, detrending_op(column, names[[4]], remove)))
  }
  table <- new_table(
    column = column, output = output, series = key_text(keys %||% "all"),
    intercept = lines$intercept, slope = lines$slope, step = line$step
  )
  list(ops = ops, table = table)
}

# Each series' lines, in order, with the period `from` which each holds. The last is the full line.
# A piece that has no earlier values to go by has no slope, and the mean up to its end as intercept.
trend_pieces <- function(rows, series, n_series, divides) {
  at <- match(seq_len(n_series), series)
  origin <- lapply(rows[c("t", "x")], function(values) or_else(values[at], 0))
  age <- rows$t - origin$t[series]
  starts <- c(0, unique(ceiling(1.3^(0:(log(max(age, 1), 1.3) + 2)))))
  n_pieces <- length(starts)
  cell <- series + n_series * (interval_numbers(age, starts[-1], "left") - 1L)
  x <- rows$x - origin$x[series]
  sums <- sum_by_group(rows$w * cbind(rep(1, nrow(rows)), age, x, age^2, age * x), cell,
    n_series * n_pieces
  )
  # The rows are in order of time, so a cell's last one is written last.
  span <- replace(double(nrow(sums)), cell, age)
  for (k in seq_len(n_pieces - 1)) {
    at <- k * n_series + seq_len(n_series)
    sums[at, ] <- sums[at, ] + sums[at - n_series, ]
    span[at] <- pmax(span[at], span[at - n_series])
  }
  # From here on, a cell stands for the line through its piece, which serves the next one.
  series <- rep(seq_len(n_series), n_pieces)
  piece <- rep(seq_len(n_pieces), each = n_series)
  last <- utils::tail(span, n_series)[series]
  from <- c(starts[-1], Inf)[piece]
  to <- c(starts[-(1:2)], Inf, Inf)[piece] - 1
  is_full <- from > last
  center <- or_else(sums[, 2] / sums[, 1], 0)
  level <- or_else(sums[, 3] / sums[, 1], 0) + origin$x[series]
  slope <- (sums[, 5] - center * sums[, 3]) / (sums[, 4] - center * sums[, 2])
  is_tame <- span >= 3 & to <= 2 * span + 1
  if (divides) is_tame <- is_tame & pmin(slope * (to - center), 0) > -0.9 * level
  slope <- ifelse(span > 0 & (is_full | is_tame), slope, 0)
  intercept <- level - slope * (center + origin$t[series])
  positive <- function(x) if (divides) ifelse(x > 0, x, 1) else x
  is_void <- which(divides & !is_full & level <= 0)
  intercept[is_void] <- positive(level[is_void + n_series])
  slope[is_void] <- NA
  first <- seq_len(n_series)
  pieces <- new_table(
    series = c(first, series),
    from = c(rep(-Inf, n_series), origin$t[series] + pmin(from, last + 1)),
    intercept = c(positive(level[first]), intercept), slope = c(rep(NA, n_series), slope)
  )
  pieces <- take_rows(pieces, c(rep(TRUE, n_series), starts[piece] <= last))
  take_rows(pieces, order(pieces$series))
}

# The series lie end to end on one axis, so that one search finds a row's piece. `names` are for the
# row's place on it, the intercept and the slope.
piece_ops <- function(pieces, period, key, keys, names) {
  end <- max(pieces$from)
  offsets <- (seq_len(max(pieces$series)) - 1) * (end + 2)
  place <- quote(pmin(pmax(t, -1), end))
  lookup <- if (!is.null(key)) {
    place <- call("+", quote(offset), place)
    values <- c(offsets[seq_along(keys)], rep(max(offsets), 2))
    list(op_lookup(key, keys, values, output = names[[1]]))
  }
  cuts <- (offsets[pieces$series] + pmax(pieces$from, -1) - 0.5)[-1]
  c(lookup, list(
    op_formula(names[[1]], place, offset = names[[1]], t = period, end = end),
    op_cut(names[[1]], cuts, c(pieces$intercept, NA), output = names[[2]]),
    op_cut(names[[1]], cuts, c(pieces$slope, NA), output = names[[3]])
  ))
}

detrending_op <- function(column, trend, remove) {
  formulas <- switch(remove,
    subtract = expression(x - trend, x + trend),
    divide = expression(x / ifelse(trend > 0, trend, NA), x * trend)
  )
  trees <- lapply(unname(formulas), as_tree, x = column, trend = trend)
  c(op_expression(column, trees[[1]]), list(inverse = trees[[2]]))
}
