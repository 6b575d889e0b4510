# The rule for the event, for missing values and for weights that all two-class metrics share.
# Returns `is_event` (0 or 1), `score` and `weights` for the rows that count, and the `event`.
scored_rows <- function(truth, score, weights, event, na_rm, arg = rlang::caller_arg(score)) {
  force(arg)
  check_flag(na_rm)
  if (!is.numeric(score) || length(score) != length(truth)) {
    stop_argument(arg, paste("numbers, one for each of the", length(truth), "in `truth`"), score)
  }
  if (length(truth) == 0) stop_prepline("empty", "{.arg truth} has no rows to judge.")
  if (!is.null(weights)) weights <- as_weights(weights, length(truth))
  events <- mark_events(truth, event)
  rows <- list(is_event = events$is_event, score = as.double(score), weights = weights)
  if (anyNA(rows$is_event) || anyNA(rows$score)) {
    is_known <- !is.na(rows$is_event) & !is.na(rows$score)
    if (!na_rm || !any(is_known)) {
      column <- c("truth", arg)[c(anyNA(rows$is_event), anyNA(rows$score))]
      stop_prepline("missing", column = column, c(
        "{.arg {column}} {?has/have} missing values, in {count_of(sum(!is_known), 'row')}.",
        i = if (any(is_known)) "Set {.code na_rm = TRUE} to leave those rows out."
      ))
    }
    rows <- lapply(rows, `[`, is_known)
  }
  c(rows, list(event = events$label))
}

mark_events <- function(truth, event) {
  kind <- column_kinds_cpp(list(truth))
  if (kind != "number" && !is_category(kind)) {
    stop_argument("truth", "numbers, text, a factor or a logical", truth)
  }
  source <- memory_source(list2DF(list(truth = truth)), NULL)
  declared <- source$levels$truth
  values <- source_values(source, "truth", kind, declared, most = 2)$values
  if (is.null(values) || length(values) > 2) {
    stop_prepline("outcome", column = "truth", c(
      "{.arg truth} has more than two values.",
      i = "Recode it to two, and check that it comes before the score."
    ))
  }
  # A sample may lack a class that its type implies.
  implied <- switch(kind,
    number = c(0, 1),
    logical = c("FALSE", "TRUE"),
    if (length(declared) == 2) declared
  )
  if (length(implied) == 2 && all(values %in% implied)) values <- implied
  if (length(values) < 2) stop_one_class()
  position <- find_event(values, kind, event, "truth")
  if (is.na(position)) stop_unnamed_event("truth", values)
  op <- op_position("truth", values[c(3 - position, position)])
  classes <- run_column(source$columns, list(op), "truth")
  list(is_event = as.integer(classes) - 1L, label = format_value(values[[position]], kind))
}

stop_one_class <- function() {
  stop_prepline("outcome", column = "truth", c(
    "{.arg truth} must hold both events and non-events.",
    i = "Use more rows, or check their weights."
  ))
}
