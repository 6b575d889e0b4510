#' @section Threads:
#' Large jobs run on two threads. Set `options(prepline.threads = )` for more or fewer; results are
#' the same at every count. A forked process, as in [parallel::mclapply()], uses one.
#'
#' @section Long jobs:
#' At the console, a job of more than a few seconds shows its progress, and Ctrl-C stops it.
#'
#' @section Conditions:
#' Errors have the class `prepline_error` and a more specific one, such as `prepline_error_type`,
#' and carry the columns concerned in the field `column`. Warnings and messages likewise have the
#' classes `prepline_warning` and `prepline_message`. `options(prepline.quiet = TRUE)` turns the
#' messages and progress bars off, which saves a service the time to word them.
#'
#' @references Gruzdev, A. (2023). *Preliminary Data Preparation in Python*, volume 2.
#' @keywords internal
#' @useDynLib prepline, .registration = TRUE
#' @importFrom Rcpp evalCpp
#' @importFrom rlang %||% .data
#' @importFrom vctrs new_data_frame
#' @importFrom stats coef predict update
"_PACKAGE"

#' @importFrom generics tidy
#' @export
generics::tidy
