#' A sound plan for any table
#'
#' The steps that take a raw table to finite numbers, in order, as a plain list to print and edit.
#' `tidy(rec, detail = "columns")` on the fitted recipe says what was done to each column, and why.
#'
#' Both plans parse and tidy text, drop what cannot help (dates, empty columns, identifiers, copies
#' and constants), and code categories of over 20 levels by [encode_target()] if there is an
#' outcome.
#'
#' For a `"linear"` model numbers are then clipped, made symmetric if they are still very skewed,
#' imputed with indicators and standardised, and the other categories become dummies. For a `"tree"`
#' missing numbers go below the range, infinite ones to its ends, and the other categories are
#' numbered.
#'
#' @param model `"linear"` or `"tree"`.
#' @return A list of steps for [fit_recipe()].
#' @references Gruzdev, A. (2023). *Preliminary Data Preparation in Python*, volume 2, part 3,
#'   section 1.
#' @examples
#' plan <- plan_default()
#' names(plan)
#' plan$clip <- clip_outliers(method = "fence")
#'
#' rec <- fit_recipe(Ozone ~ ., airquality, plan)
#' subset(tidy(rec, detail = "columns"), column == "Solar.R")
#' @export
plan_default <- function(model = "linear") {
  check_choice(model, c("linear", "tree"))
  cleaning <- list(
    types = clean_types(), strings = clean_strings(), unusable = drop_columns(),
    empty = drop_missing(threshold = 0.99), identifiers = drop_identifiers(),
    copies = drop_duplicates()
  )
  many_levels <- encode_target(min_levels = 21, optional = TRUE)
  c(cleaning, if (model == "linear") {
    list(
      clip = clip_outliers(probs = c(0.005, 0.995)), symmetry = transform_power(min_skewness = 4),
      impute = impute_missing(method = "median", indicators = TRUE), many_levels = many_levels,
      rare = merge_rare(threshold = 0.005), dummies = encode_dummy(),
      constants = drop_nzv(freq_cut = Inf),
      twins = drop_correlated(cutoff = 0.99, exact = TRUE), scale = scale_columns(),
      combinations = drop_collinear(skip_wide = TRUE)
    )
  } else {
    list(
      clip = clip_outliers(probs = c(0, 1)), impute = impute_missing(method = "below"),
      many_levels = many_levels, numbers = encode_ordinal(), constants = drop_nzv(freq_cut = Inf)
    )
  })
}
