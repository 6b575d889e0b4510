#' Drop columns that are linear combinations of others
#'
#' Drops each numeric column that can be computed exactly as a weighted sum of earlier ones, such as
#' a total that follows its parts. A linear model cannot estimate a separate effect for such a
#' column. The method is the pivoted QR decomposition that `caret::findLinearCombos()` uses. No
#' intercept is assumed, so if several categories have a 0/1 column for every level, the first keeps
#' them all and each of the others loses its last.
#'
#' The search uses the rows that have no missing values, and a column is dropped only if the sum
#' also holds on every other row where it can be checked. If there are too few such rows, only the
#' columns without missing values are examined. The step takes at most 5,000 columns.
#'
#' @inheritParams drop_nzv
#' @param skip_wide Whether to do nothing if there are at least as many columns as rows. In such a
#'   table, some columns can be sums of others just because there are so few rows.
#' @return A step for [fit_recipe()]. Its table has a row for each `column`, with `dropped`, a
#'   `reason` that names the columns it is made of, and their number, `n_terms`.
#' @references Kuhn, M. (2008). Building predictive models in R using the caret package. *Journal of
#'   Statistical Software*, 28(5).
#' @family filters
#' @examples
#' cars <- transform(mtcars, parts = gear + 2 * carb)
#' fit_recipe(mpg ~ ., cars, drop_collinear())
#' @export
drop_collinear <- function(..., skip_wide = FALSE) {
  check_flag(skip_wide)
  new_step("drop_collinear", rlang::enquos(...), list(skip_wide = skip_wide))
}

define_step("drop_collinear",
  accepts = "number",
  fields = filter_fields(n_terms = integer()),
  fit = function(source, columns, options) {
    if (options$skip_wide && length(columns) >= source$table$n_rows) {
      return(NULL)
    }
    check_pair_limit(columns, "drop_collinear")
    moments <- source_moments(source, columns)
    has_gaps <- moments$missing + moments$infinite > 0
    examined <- which(moments$n > 0 & is.finite(moments$squares))
    if (!any(has_gaps) && are_plainly_independent(source, columns, moments)) {
      return(filter_result(columns, rep(NA, length(columns)), n_terms = NA_integer_))
    }
    found <- find_combinations(source, columns[examined], moments$mean[examined])
    if (any(has_gaps[examined])) {
      found <- if (attr(found, "n") > length(examined)) {
        found[holds_everywhere(source, found, take_rows(moments, match(names(found), columns)))]
      } else {
        examined <- setdiff(examined, which(has_gaps))
        find_combinations(source, columns[examined], moments$mean[examined])
      }
    }
    reasons <- vapply(found, function(weights) {
      if (length(weights) == 0) "all zero" else paste("made of", list_some(names(weights), 10))
    }, "")
    at <- match(columns, names(found))
    filter_result(columns, reasons[at], n_terms = lengths(found)[at])
  },
  plot = function(table, outcome) plot_filter(table, table$n_terms, "Columns that it is made of")
)

# Further rows can only add to what the earlier columns leave unexplained of each, so a part of a
# long table is usually proof enough.
are_plainly_independent <- function(source, columns, moments) {
  thinning <- source$table$n_rows %/% max(30000, 20 * length(columns))
  if (!in_memory(source) || thinning < 4 || !all(is.finite(moments$squares))) {
    return(FALSE)
  }
  products <- centred_products(source_thinned(source, thinning), columns, moments$mean)
  norms <- sqrt(moments$squares + moments$n * moments$mean^2)
  products[[1]] > 0 && has_full_rank(gram_root_cpp(products, attr(products, "precision")), norms)
}

# Of a constant and the columns, over the complete rows.
centred_products <- function(source, columns, centers) {
  size <- length(columns)
  terms <- new_terms(c(1, seq_len(size)), rep(0:1, c(1, size)), c(0, centers))
  if (size > 0) source_products(source, columns, terms, complete_rows = TRUE) else 0
}

# What the earlier columns leave of each is on the diagonal. qr() draws the line at 1e-7.
has_full_rank <- function(root, norms) {
  nrow(root) > length(norms) && isTRUE(all(diag(root)[-1] > 1e-5 * norms))
}

# For each dependent column, the weights of the columns that give it. The attribute `n` is the
# weight of the complete rows.
find_combinations <- function(source, columns, centers) {
  products <- centred_products(source, columns, centers)
  if (products[[1]] == 0) {
    return(structure(list(), n = 0))
  }
  # A small matrix with the table's cross-products. They are taken about the means, for accuracy,
  # and the first column, which stands for a constant, puts the means back.
  root <- gram_root_cpp(products, attr(products, "precision"))
  stand_in <- root[, -1, drop = FALSE] + outer(root[, 1], centers)
  norms <- sqrt(colSums(stand_in^2))
  if (has_full_rank(root, norms)) {
    return(structure(list(), names = character(), n = products[[1]]))
  }
  decomposition <- qr(stand_in)
  dependent <- decomposition$pivot[seq_along(columns) > decomposition$rank]
  coefficients <- qr.coef(decomposition, stand_in[, dependent, drop = FALSE])
  found <- lapply(seq_along(dependent), function(k) {
    weights <- rlang::set_names(coefficients[, k], columns)
    weights[which(abs(weights) * norms > 1e-7 * norms[[dependent[[k]]]])]
  })
  structure(found, names = columns[dependent], n = products[[1]])
}

holds_everywhere <- function(source, combinations, moments) {
  ops <- Map(function(column, weights) {
    op_linear(c(column, names(weights)), column, c(-1, weights))
  }, names(combinations), combinations, USE.NAMES = FALSE)
  rest <- source_moments(source_with_ops(source, ops), names(combinations) %||% character())
  rest$squares + rest$n * rest$mean^2 <= 1e-12 * (moments$squares + moments$n * moments$mean^2)
}
