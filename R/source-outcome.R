most_classes <- 1000

# The outcome's `column`, `kind`, `type` ("binary", "multiclass" or "numeric") and `n_missing`.
# Classes add `classes`, the event last if there are two, and their `weights`; a number adds the
# `center` that its sums are taken about. An outcome that no step could learn from has a `problem`
# instead of a type, which becomes an error only if a step needs it.
describe_outcome <- function(source, column, event) {
  kind <- source$state$kinds[[column]]
  outcome <- list(column = column, kind = kind)
  if (kind != "number" && !is_category(kind)) {
    return(c(outcome, problem = "type"))
  }
  seen <- source_values(source, column, kind, source$state$levels[[column]], most = 2)
  outcome$n_missing <- seen$missing
  size <- if (is.null(seen$values)) Inf else length(seen$values)
  if (size > 2 && !is.null(event)) {
    stop_prepline("event", column = column, c(
      "{.arg event} is for an outcome with two values, but {.var {column}} has more.",
      i = "Leave {.arg event} out, or recode the outcome to two values."
    ))
  }
  c(outcome, if (size < 2) {
    list(problem = "constant")
  } else if (size == 2) {
    describe_binary(seen, kind, event, column)
  } else if (kind == "number") {
    if (seen$is_finite) list(type = "numeric", center = seen$median) else list(problem = "infinite")
  } else if (size > most_classes) {
    list(problem = "classes")
  } else {
    list(type = "multiclass", classes = seen$values, weights = seen$weights)
  })
}

describe_binary <- function(seen, kind, event, column) {
  event <- find_event(seen$values, kind, event, column)
  if (is.na(event)) {
    return(list(problem = "event", classes = seen$values))
  }
  order <- c(3 - event, event)
  list(type = "binary", classes = seen$values[order], weights = seen$weights[order])
}

# The event's position among two `values`, or NA if no rule decides it.
find_event <- function(values, kind, event, column) {
  if (is.null(event)) {
    is_clear <- if (kind == "number") all(values == 0:1) else kind != "text"
    return(if (is_clear) 2L else NA_integer_)
  }
  if (!is.atomic(event) || length(event) != 1 || is.na(event)) {
    stop_argument("event", "one value of the outcome", event)
  }
  if (kind == "logical" && event %in% 0:1) event <- event == 1
  position <- match(if (is.factor(event)) as.character(event) else event, values)
  if (is.na(position)) {
    stop_prepline("event", column = column, c(
      "{.arg event} is {.val {event}}, which {.var {column}} never is.",
      i = "Choose one of {.val {values}}."
    ))
  }
  position
}

stop_unnamed_event <- function(column, values) {
  stop_prepline("event", column = column, c(
    "It is not clear which value of {.var {column}} is the event.",
    i = "Set {.arg event} to {.or {.val {values}}}."
  ))
}

check_outcome <- function(outcome, step) {
  if (is.null(outcome)) {
    stop_prepline("outcome", c(
      "{.fn {step}} needs an outcome.",
      i = "Name it on the left of the formula, as in {.code y ~ .}."
    ))
  }
  column <- outcome$column
  if (identical(outcome$problem, "event")) stop_unnamed_event(column, outcome$classes)
  if (!is.null(outcome$problem)) {
    stop_prepline("outcome", column = column, c(
      "{.fn {step}} cannot learn from the outcome {.var {column}}.",
      i = switch(outcome$problem,
        type = "It is {describe_kind(outcome$kind)}; convert it to numbers or a factor.",
        constant = "It has fewer than two values; add rows in which it differs.",
        infinite = "It has infinite or enormous values; replace them, or set them to NA.",
        classes = "It has over {most_classes} classes; if they are numbers, convert it to numeric."
      )
    ))
  }
}

check_has_rate <- function(outcome, arg, value) {
  if (outcome$type == "multiclass") {
    stop_argument(arg, "something else when the outcome has several classes", value)
  }
}

# With sampling weights, the outcome gets the rows of `information` that a unit of weight is worth
# in each class, or in all the rows for a number.
with_information <- function(outcome, source) {
  if (!isTRUE(source$design$weights$is_sampling) || is.null(outcome$type)) {
    return(outcome)
  }
  totals <- function(source) {
    source$state$ops <- list()
    source <- source_with_ops(source, list(outcome_op(outcome)))
    if (outcome$type == "numeric") {
      return(source_moments(source, outcome$column)$n)
    }
    source$state$kinds[[outcome$column]] <- "factor"
    summary <- source_levels(source, outcome$column)[[1]]
    summary$sums[match(seq_along(outcome$classes), summary$levels), 1]
  }
  c(outcome, list(information = totals(source) / totals(source_squared_weights(source))))
}

class_labels <- function(values) if (is.numeric(values)) distinct_numbers(values) else values

format_outcome <- function(outcome) {
  if (is.null(outcome)) {
    return("none")
  }
  what <- switch(outcome$type %||% outcome$problem,
    binary = sprintf(
      "event %s (%s)",
      format_value(outcome$classes[[2]], outcome$kind),
      format_percent(outcome$weights[[2]] / sum(outcome$weights))
    ),
    multiclass = paste(length(outcome$classes), "classes"),
    numeric = "numeric",
    event = "two values, no event named",
    "not used"
  )
  left_out <- if (isTRUE(outcome$n_missing > 0)) {
    paste("; missing in", count_of(outcome$n_missing, "row"))
  }
  paste0(outcome$column, ", ", what, left_out)
}

format_value <- function(value, kind) {
  if (is.numeric(value)) {
    format_number(value)
  } else if (kind == "logical") {
    value
  } else {
    encodeString(value, quote = "\"")
  }
}
