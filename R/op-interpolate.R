#' @rdname operations
#' @param x,y The points, with `x` ascending.
#' @export
op_interpolate <- function(input, x, y, output = input) {
  new_op("interpolate", input, output, "number", x = as.double(x), y = as.double(y))
}

define_op("interpolate",
  takes = "number",
  fields = list(
    x = function(x) is_ascending(x) && length(x) > 0 && all(is.finite(x)),
    y = function(x, op, context) is_doubles(x, length(op$x)) && all(is.finite(x))
  ),
  sql = function(op, x, dialect, ...) {
    number <- function(value) sql_number(value, dialect)
    slopes <- diff(op$y) / diff(op$x)
    lines <- sprintf("%s - (%s - %s) * %s", number(op$y[-1]), number(op$x[-1]), x, number(slopes))
    pieces <- c(number(op$y[[1]]), lines, number(op$y[[length(op$y)]]))
    case_when(paste(x, "IS NULL"), number(NA), search_sql(x, number(op$x), pieces))
  },
  inverse = function(op) replace(op, c("x", "y"), op[c("y", "x")])
)
