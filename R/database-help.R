#' Fitting and predicting in a database
#'
#' [fit_recipe()], [fit_scorecard()], [update()] and [edit_bins()] take a lazy table in DuckDB,
#' PostgreSQL, SQLite or Spark. The rows stay there: only summaries come back, in a few scans for
#' each step, and the fit is the one that the same rows would give in memory. prepline sends nothing
#' but `SELECT`s, so it changes no table and makes none.
#'
#' `predict()` on a lazy table gives a lazy table, built from the SQL of [as_sql()]. Rows in a
#' database have no order, so pass the key along with `keep`. In Spark the result is a temporary
#' view, as sparklyr needs.
#'
#' Spark needs sparklyr 1.9.6 or later with the current dbplyr, and PostgreSQL needs ICU, as its
#' usual builds have, for [clean_strings()].
#'
#' @section Files:
#' Given the path of a Parquet or CSV file, fitting opens a private DuckDB that may take 2 GB of
#' memory (`options(prepline.memory = "8GB")` for more) and spills the rest to a temporary folder,
#' which is removed afterwards. A CSV file must be UTF-8. Its separator and types are detected from
#' all its rows, and an empty field or an unquoted `NA` is missing. Decimal commas, padding and
#' empty rows do no harm, while a column that is nearly all numbers, but not quite, is an error.
#'
#' @section What differs from memory:
#' * `weights` is a column's name.
#' * `where()` can test only types, as in `where(is.numeric)`.
#' * [encode_target()] needs a fold column (`folds =`) or a key of whole numbers (`group =`), and
#'   then `predict()` needs `training = TRUE` or `FALSE`, since it cannot recognise the table.
#' * [drop_weak()] without such a column numbers the rows as they are scanned, so in Spark and
#'   PostgreSQL its folds may differ from run to run.
#' * [bin_numeric()] with `"kmeans"` or `"tree"`, and [impute_missing()] with `by` or the mode of a
#'   number, fetch every distinct value; `"neighbours"` fetches up to 5,000 rows.
#' * Steps that look along series or at outside tables, such as [add_lags()], [add_aggregates()] and
#'   [add_joined()], and [drop_unimportant()] and [drop_dependent()], are fitted only on a data
#'   frame. Most of those fits still run as SQL; see [as_sql()].
#' * The table must not change while it is fitted. Compute a costly or random query first, with
#'   `dplyr::compute()`, since each scan runs it again.
#'
#' @name databases
#' @family ways to ship a fit
#' @examplesIf all(vapply(c("dbplyr", "RSQLite"), requireNamespace, TRUE, quietly = TRUE))
#' connection <- DBI::dbConnect(RSQLite::SQLite())
#' cars <- dplyr::copy_to(connection, mtcars)
#' rec <- fit_recipe(am ~ wt + hp, cars, bin_woe(wt), scale_columns(hp))
#' predict(rec, cars)
#' DBI::dbDisconnect(connection)
NULL
