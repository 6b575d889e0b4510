#' @rdname operations
#' @param coefficients A number for each input.
#' @export
op_linear <- function(input, output, coefficients, intercept = 0) {
  weights <- as.double(coefficients)
  new_op("linear", input, output, "number", weights = weights, intercept = intercept)
}

define_op("linear",
  takes = function(sorts, op) all(sorts == "number"),
  fields = list(
    intercept = is_finite_number,
    weights = function(x, op, context) is_doubles(x, length(op$input)) && all(is.finite(x))
  ),
  sql = function(op, x, dialect, ...) {
    terms <- sprintf("%s * %s", sql_number(op$weights, dialect), x)
    balanced_sql(c(sql_number(op$intercept, dialect), terms), "+")
  }
)

# A row of zeros gives every class the same share.
normalising_ops <- function(columns, total = "total") {
  shares <- lapply(columns, function(column) {
    formula <- quote(ifelse(total > 0, x / total, even))
    op_formula(column, formula, x = column, total = total, even = 1 / length(columns))
  })
  c(list(op_linear(columns, total, rep(1, length(columns)))), shares)
}
