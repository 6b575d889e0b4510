#' Make the copy of a fit for production
#'
#' A fit with out-of-fold values, as from [encode_target()], keeps about ten bytes for each training
#' row, by which it knows those rows again: a hash of a few columns, the value of one numeric
#' column, and the row's fold. `forget_training()` removes them. The copy is smaller, predicts a
#' little faster, and gives every row the full fit, so use it only to score new rows.
#'
#' Rows that predictions are computed from stay: those of neighbours, of outside tables, and the
#' last rows of each series. [write_recipe()] says when a fit holds any.
#'
#' @param x A fitted recipe, scorecard or model.
#' @return The fit, without its record of the training rows.
#' @family ways to ship a fit
#' @examples
#' rec <- fit_recipe(price ~ cut + carat, ggplot2::diamonds, encode_target())
#' c(object.size(rec), object.size(forget_training(rec)))
#' @export
forget_training <- function(x) {
  x <- as_fit(x, c("recipe", "scorecard", "model"))
  if (!is.null(x$program$fingerprint)) {
    x$program$fingerprint <- list(n_rows = x$program$fingerprint$n_rows, is_forgotten = TRUE)
  }
  if (!is.null(x[["recipe"]])) x$recipe <- forget_training(x$recipe)
  x
}
