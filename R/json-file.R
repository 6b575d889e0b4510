#' Save a fit as JSON, and read it back
#'
#' Writes a fit as readable JSON with a format version. Numbers come back bit for
#' bit. The file appears whole or not at all, so a failed write never harms an earlier one.
#'
#' Reading checks the whole fit first, and a damaged, truncated or newer file is an error. A file
#' holds only data: neither reading it nor predicting with it runs any code from it.
#'
#' @param x A fitted recipe, scorecard or calibrator.
#' @param path The file's path.
#' @return `write_recipe()` returns `x` invisibly, and `read_recipe()` a fit identical to it.
#' @family ways to ship a fit
#' @examples
#' rec <- fit_recipe(am ~ wt, mtcars, bin_woe())
#' path <- tempfile(fileext = ".json")
#' write_recipe(rec, path)
#' identical(read_recipe(path), rec)
#' @export
write_recipe <- function(x, path) {
  check_fit(x)
  check_string(path)
  document <- list(
    format = "prepline", version = format_version,
    kind = fit_kinds[inherits(x, paste0("prepline_", fit_kinds), TRUE) > 0], fit = encode_value(x)
  )
  json <- jsonlite::toJSON(
    document,
    auto_unbox = TRUE, json_verbatim = TRUE, na = "null", pretty = TRUE
  )
  write_text(json, path)
  invisible(x)
}

#' @rdname write_recipe
#' @export
read_recipe <- function(path) {
  check_file(path)
  document <- tryCatch(
    suppressWarnings(jsonlite::read_json(normalizePath(path))),
    error = function(error) {
      stop_prepline("damaged", c(
        "{.file {path}} is not complete JSON.",
        i = "It may have been cut short or changed. Use a fresh copy from {.fn write_recipe}."
      ))
    }
  )
  if (!is.list(document) || !identical(document[["format"]], "prepline")) {
    stop_prepline("damaged", "{.file {path}} is not a fit that {.fn write_recipe} wrote.")
  }
  check_version(document)
  fit <- decode_value(document[["fit"]])
  if (!is.list(fit)) stop_damaged("it holds no fit")
  if (!one_of(fit_kinds)(document[["kind"]])) stop_damaged("it holds an unknown kind of fit")
  class(fit) <- paste0("prepline_", document[["kind"]])
  for (part in c("recipe", "calibrator")) {
    if (is.list(fit[[part]])) class(fit[[part]]) <- paste0("prepline_", part)
  }
  check_fit(fit)
  fit
}
