#' Put numeric columns on one scale
#'
#' Subtracts the training mean and divides by the training standard deviation, as [scale()] does.
#' Both come from the finite values; missing and infinite values stay as they are. A constant column
#' is divided by 1. Dummies from [encode_dummy()] are scaled only if they are selected.
#'
#' @inheritParams drop_nzv
#' @param method `"standard"`.
#' @return A step for [fit_recipe()]. Its table has a row for each `column`, with its `center` and
#'   `scale`.
#' @examples
#' rec <- fit_recipe(Species ~ ., iris, scale_columns())
#' tidy(rec, "scale_columns")
#' @export
scale_columns <- function(..., method = "standard") {
  check_choice(method, "standard")
  new_step("scale_columns", rlang::enquos(...), list(method = method))
}

scale_columns_method <- list(
  accepts = function(options) "number",
  skips = "indicators",
  fields = function() list(column = character(), center = double(), scale = double()),
  fit = function(source, columns, options) {
    moments <- source_moments(source, columns)
    column <- columns[!is.finite(moments$squares)]
    if (length(column) > 0) {
      stop_prepline("limit", column = column, c(
        "The variance of {.var {column}} is too large to compute.",
        i = "Replace values beyond 1e150, which are usually codes for missing, by NA."
      ))
    }
    varies <- moments$squares > 0 & moments$n > 1
    scale <- replace(sqrt(moments$squares / abs(moments$n - 1)), !varies, 1)
    list(
      ops = Map(op_affine, columns, moments$mean, scale),
      table = new_table(column = columns, center = moments$mean, scale = scale),
      summary = paste("standardised", list_some(columns))
    )
  },
  plot = function(table, outcome) plot_columns(table, table$scale, "Scale in training")
)
