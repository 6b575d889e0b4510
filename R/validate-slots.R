# Checks of the operations that have a slot, and of what their steps keep for them.

is_count <- function(least) {
  function(x) is_finite_number(x) && x >= least && x == round(x) && x < 1e12
}
is_share <- function(x) is_finite_number(x) && x >= 0 && x <= 1
is_doubles <- function(size) function(x) is.double(x) && length(x) == size

clock_rules <- function(op, given, n_folds) {
  number_rules(identical(given, "time"), zone = optional(is_name))
}

window_rules <- function(op, given, n_folds) {
  size <- 1 + isTRUE(op[["statistic"]] %in% c("cov", "cor"))
  number_rules(all(given[seq_len(size + 1)] %in% "number") && !any(given %in% c("time", "other")),
    statistic = one_of(group_statistics, "last", "cov", "cor", "forecast"), lag = is_count(0),
    window = optional(is_count(1)), stride = is_count(1), min_count = is_count(1),
    probability = optional(is_share), subsample = optional(is_share), counts_rows = rlang::is_bool,
    weights = optional(is_doubles(op[["window"]] %||% 0)), seed = optional(is_finite_number),
    is_outcome = function(x) is.logical(x) && length(x) == size && !anyNA(x)
  )
}

aggregate_rules <- function(op, given, n_folds) {
  layout <- op[["layout"]]
  require_fields(
    layout, "a table's layout",
    keys = function(x) is_names(x) && length(x) == length(given) - 1, time = is_name,
    kinds = function(x) is_names(x) && is_name_set(names(x)), is_dated = rlang::is_bool,
    zone = optional(is_name)
  )
  kinds <- c(ifelse(layout$kinds %in% c("text", "factor", "ordered"), "text", "number"), "number")
  names(kinds) <- c(names(layout$kinds), ".age")
  list(
    input = function(x) identical(given[1], "number") && !any(given %in% c("time", "other")),
    part = function(x) is_part(x, kinds) && identical(x$kind, op$kind),
    or_at = function(x) isFALSE(x) || (isTRUE(x) && is_name(op$part$x$tree[["column"]])),
    is_absolute = rlang::is_bool, window = optional(function(x) is_finite_number(x) && x >= 0)
  )
}

validate_slot_step <- function(op, step) {
  state <- step[["state"]]
  if (op$type == "window") {
    require_fields(
      state, "a step's history",
      series = table_with(
        key = "character", first = "double", from = "double", size = "integer",
        n_earlier = "double", longest_gap = "double"
      ),
      positions = function(x) {
        is.double(x) && all(state$series$size >= 0) && length(x) == sum(state$series$size)
      },
      values = function(x) {
        is.list(x) && all(
          vapply(x[window_inputs(op)$values], is_doubles(length(state$positions)), TRUE)
        )
      },
      time = is_name,
      summaries = function(x) {
        is.list(x) && all(
          vapply(
            x[[op$output]], function(y) is.double(y) && length(y) %% nrow(state$series) == 0, TRUE
          )
        )
      }
    )
  } else if (op$type == "aggregate") {
    require_fields(state, "a step's state", latest = is_doubles(1))
    require_fields(
      step$options, "a step", layout = function(x) identical(x, op$layout), or_at = rlang::is_bool
    )
    table <- step$options[["table"]]
    types <- ifelse(op$layout$kinds %in% c("text", "factor", "ordered"), "character", "double")
    require_fields(
      table, "a step's table",
      key = is_names, time = function(x) is_doubles(length(table$key))(x) && all(abs(x) < 1e15),
      values = function(x) {
        is.list(x) && all(lengths(x) == length(table$key)) &&
          all(vapply(x[names(op$layout$kinds)], typeof, "") == types)
      }
    )
  }
}
