# What a card keeps about rows with no outcome: its `applicants`, as in R/card-applicants.R, and its
# `inference`, which is the `method`, `odds_ratio` and rejects' weight `n` of infer_rejects().

are_applicants <- function(x, card) {
  fields <- rlang::rep_named(c("lower", "upper", "n", "known", "events"), "double")
  is.list(x) && is_doubles(x[["n"]], nrow(card$table)) && all(is.finite(x$n)) &&
    table_with(fields)(x[["scores"]])
}

is_inference <- function(x) {
  is.list(x) && is_name(x[["method"]]) && is_finite_number(x[["odds_ratio"]]) &&
    is_finite_number(x[["n"]])
}

without_inference <- function(card) {
  if (!is.null(card[["inference"]])) {
    inform_prepline("inference", c(
      "The allowance for rejects belongs to the old model, so it was removed.",
      i = "Use {.fn infer_rejects} again."
    ))
  }
  card$inference <- NULL
  card
}

format_inference <- function(inference) {
  if (!is.null(inference)) {
    sprintf(
      "Rejects: %s, assumed to have %s times the odds of like accepted rows (%s)",
      format_count(inference$n), format_number(inference$odds_ratio), inference$method
    )
  }
}
