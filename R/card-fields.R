# A card's optional settings, and what follows from them.
#
#   options$reasons  any `baseline` and `codes` from set_reasons(); on a card that was read, perhaps
#                    the baseline `points` of each row of its table
#   options$read     on a card from read_card(): whether it `has_scale`, and whether it `has_record`
#                    of reference rows, in place of training ones

is_read_card <- function(card) !is.null(card[["options"]][["read"]])

has_scale <- function(card) !isFALSE(card[["options"]][["read"]]$has_scale)

has_record <- function(card) !isFALSE(card[["options"]][["read"]]$has_record)

check_has_scale <- function(card, what) {
  if (!has_scale(card)) {
    stop_prepline("unknown", c(
      "{what} needs the card's scale, which its points do not tell.",
      i = "Give {.arg base_score}, {.arg base_odds} and {.arg pdo} to {.fn read_card}, or work with
           points."
    ))
  }
}

check_has_record <- function(card, what) {
  if (!has_record(card)) {
    stop_prepline("unknown", c(
      "{what} needs the card's reference rows, and it was read without any.",
      i = "Give {.arg data} and {.arg outcome} to {.fn read_card}."
    ))
  }
}

check_can_refit <- function(card) {
  if (is_read_card(card)) {
    stop_prepline("unknown", c(
      "This card was read and not fitted, so how to fit it again is not known.",
      i = "Fit a challenger with {.fn fit_scorecard}, and judge both with {.fn compare_cards}."
    ))
  }
}

are_reason_codes <- function(x) {
  table_with(column = "character", code = "character")(x) && is_name_set(x$column) &&
    all(vapply(x, function(cells) is_names(cells) && all(nzchar(cells)), TRUE)) &&
    !anyDuplicated(unique(x[names(x) != "column"])$code)
}

validate_card_settings <- function(card) {
  require_fields(
    card$options[["reasons"]] %||% list(), "the scorecard's reasons",
    baseline = optional(one_of("best", "average")), codes = optional(are_reason_codes),
    points = optional(function(x) is_doubles(x, nrow(card$table)) && all(is.finite(x)))
  )
  if (is_read_card(card)) {
    require_fields(
      card$options$read, "the scorecard's origin",
      has_scale = rlang::is_bool, has_record = rlang::is_bool
    )
  }
}
