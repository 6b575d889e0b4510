#' A master scale of rating grades
#'
#' Lenders report risk in a few rating grades, each with a range of probabilities; the list of
#' grades is called a master scale. This builds one from a model's probabilities, or takes one that
#' you have, and tests each grade's probability against what happened.
#'
#' A scale is built from the probabilities alone, so the outcomes remain a fair test of it, as long
#' as the model was not fitted on these rows. `"log_odds"` makes the rows of each grade as alike as
#' can be, by least squares on their log odds, after capping the most extreme 1% at each end. Past
#' 20,000 rows the log odds are first rounded to three decimals.
#' `"quantile"` makes grades of about equal size. Cuts have three digits, or more where rounded
#' probabilities would fall on them. You get fewer grades than you asked for if the probabilities
#' have too few distinct values.
#'
#' Each grade has the Jeffreys test of [test_grades()], of whether its probability is too low. The
#' Herfindahl index shows whether the rows crowd into a few grades. It is the sum of the squares of
#' the grades' shares, and with `k` grades it runs from `1 / k`, if they are equally full, to 1, if
#' one holds every row.
#'
#' @inheritParams test_grades
#' @param prob Each row's probability of the event.
#' @param grades The most grades to build.
#' @param method How to place the cuts: `"log_odds"` for grades of similar risk within, or
#'   `"quantile"` for grades of about equal size.
#' @param scale An existing scale to use instead of building one. Give an earlier result, to test it
#'   on other rows; or a data frame with a row for each grade, the safest first. That needs each
#'   grade's `upper` limit (1 for the last), and may have its name as `grade` and its `probability`.
#'   A grade with no probability takes the mean of its rows, or if it has none the middle of its
#'   limits.
#' @return A `prepline_grades`, which is plain data that [write_recipe()] and [as_sql()] take.
#'
#'   `tidy()` gives a row for each `grade`: its limits (`lower`, `upper`], its `probability`, its
#'   rows' `n`, `share` and `events`, their mean `predicted` and `observed` rates, the `p_value`,
#'   `p_adjusted` by Holm's method, and whether it is `rejected`. The field `herfindahl` has the
#'   concentration. `predict()` gives an ordered factor of grades, or their probabilities. `plot()`
#'   draws each grade's probability beside its observed rate.
#' @family calibration
#' @examples
#' risk <- fitted(glm(case ~ spontaneous + induced + age, binomial, infert))
#' grades <- fit_grades(infert$case, risk, grades = 4)
#' grades
#' predict(grades, c(0.1, 0.5))
#' plot(grades)
#'
#' ours <- data.frame(grade = c("A", "B", "C"), upper = c(0.2, 0.5, 1), probability = 1:3 / 6)
#' tidy(fit_grades(infert$case, risk, scale = ours))
#' @export
fit_grades <- function(truth, prob, grades = 8, method = "log_odds", scale = NULL, weights = NULL,
                       event = NULL, na_rm = FALSE, group = NULL, alpha = 0.05) {
  check_number(grades, min = 1, max = 100, whole = TRUE)
  check_choice(method, c("log_odds", "quantile"))
  if (!is.null(scale) && !(missing(grades) && missing(method))) {
    stop_prepline("argument", "Give either {.arg scale}, or {.arg grades} and {.arg method}.")
  }
  rows <- probability_rows(truth, prob, weights, event, na_rm)
  table <- master_scale(scale %||% new_table(upper = grade_limits(rows, grades, method)))
  grade_of <- function(prob) interval_numbers(prob, utils::head(table$upper, -1))
  rates <- rates_by_bin(rows, grade_of(rows$score))
  at <- match(seq_len(nrow(table)), rates$bin)
  rates <- take_rows(rates, at)
  middle <- (table$lower + table$upper) / 2
  table$probability <- or_else(table$probability, or_else(rates$predicted, middle))
  grade <- grade_of(as_numbers(prob))
  tests <- test_grades(
    truth, table$probability[grade], grade, weights, event, na_rm,
    alpha = alpha, group = group, method = "jeffreys"
  )
  n <- or_else(rates$n, 0)
  table <- new_data_frame(c(
    table, list(n = n, share = n / sum(n), events = or_else(rates$events, 0)),
    rates[c("predicted", "observed")], take_rows(tests[c("p_value", "p_adjusted", "rejected")], at)
  ))
  new_fit("grades", list(
    program = grades_program(table), table = table, classes = class_labels(rows$classes),
    herfindahl = sum(table$share^2)
  ))
}

# The upper limits of at most `size` grades, each of which has rows.
grade_limits <- function(rows, size, method) {
  cuts <- if (method == "quantile") {
    probability_cuts(rows, size, "quantile")
  } else {
    as_source <- function(x) memory_source(new_table(link = x), rows$weights)
    link <- stats::qlogis(pmin(pmax(rows$score, 1e-12), 1 - 1e-12))
    ends <- source_quantiles(as_source(link), "link", c(0.01, 0.99))
    link <- pmin(pmax(link, ends[[1]]), ends[[2]])
    # The limits keep three digits, so many scores need not all be told apart.
    source <- as_source(if (length(link) > 20000) floor(link * 1000 + 0.5) / 1000 else link)
    stats::plogis(exact_cuts(source, "link", list(method = "kmeans", bins = size))[[1]])
  }
  cuts <- unique(signif(cuts, 3))
  used <- which(tabulate(interval_numbers(rows$score, cuts)) > 0)
  cuts <- cuts[utils::head(used, -1)]
  safe <- cuts_at_or_above_cpp(cuts, c(cuts[-1], 1), rows$score)
  is_met <- tabulate(match(rows$score, cuts), length(cuts)) > 0
  # Unrounded probabilities hardly ever fall on a cut, which may then keep its three digits.
  c(ifelse(is_met | safe > cuts * (1 + 1e-6), safe, cuts), 1)
}

# A scale's `grade`, `lower`, `upper` and `probability`, which is NA where it was not given.
master_scale <- function(scale) {
  if (inherits(scale, "prepline_grades")) scale <- checked_fit(scale)$table
  check_data_frame(scale)
  check_has_columns(names(scale), "upper", "scale")
  upper <- scale[["upper"]]
  check_numbers(upper, min = 0, max = 1, arg = "scale$upper")
  check_size(upper, 1000, "scale$upper")
  if (is.unsorted(upper) || max(upper) < 1) {
    stop_prepline("argument", c(
      "{.arg scale$upper} must rise from grade to grade, and end at 1.",
      i = "Put the safest grade first, and give limits as probabilities, such as 0.02 for 2%."
    ))
  }
  grade <- enc2utf8(as.character(scale[["grade"]] %||% seq_along(upper)))
  if (!is_name_set(grade)) stop_argument("scale$grade", "distinct names", grade)
  lower <- c(0, utils::head(upper, -1))
  probability <- scale[["probability"]] %||% NA_real_
  # A mean of equal numbers may pass them by its rounding.
  is_within <- function(p) all(p >= lower - 1e-12, p <= upper + 1e-12, na.rm = TRUE)
  if (!is.numeric(probability) || !is_within(probability)) {
    stop_argument("scale$probability", "numbers within each grade's limits", probability)
  }
  new_table(
    grade = grade, lower = lower, upper = as.double(upper), probability = as.double(probability)
  )
}

# The program that grades the column `input`.
grades_program <- function(table, input = "probability") {
  cuts <- utils::head(table$upper, -1)
  names <- c("grade", "grade_probability")
  outputs <- rlang::set_names(paste0(unused_prefix("graded", input), names), names)
  positions <- c(seq_along(table$grade), NA)
  new_program(rlang::set_names("number", input), outputs = outputs, ops = list(
    op_cut(input, cuts, positions, levels = table$grade, ordered = TRUE, output = outputs[[1]]),
    op_cut(input, cuts, table$probability[positions], output = outputs[[2]])
  ))
}

#' @export
validate_fit.prepline_grades <- function(x) { # nolint: object_name_linter.
  numbers <- c(
    "lower", "upper", "probability", "n", "share", "events", "predicted", "observed", "p_value",
    "p_adjusted"
  )
  require_fields(
    x, "the master scale",
    table = table_with(
      rlang::rep_named(numbers, "double"),
      grade = "character", rejected = "logical"
    ),
    classes = function(x) is_name_set(x) && length(x) == 2, herfindahl = is_finite_number,
    program = function(program) identical(program, grades_program(x$table))
  )
}
