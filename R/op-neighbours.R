# Two operations that search stored rows, the `donors`, which are held column by column and each
# have a weight. "neighbours" fills the gaps in its first input from the `k` nearest, on columns
# divided by their `scales`. "neighbour_distance" gives the distance to the k-th nearest.

donor_fields <- list(
  weights = is.double, k = function(x) is_finite_number(x) && x >= 1,
  donors = function(x, op, context) is_doubles(x, length(op$input) * length(op$weights))
)

neighbour_obstacle <- function(op, dialect) {
  "a search for neighbours cannot be written row by row; choose another step or `method`"
}

define_op("neighbours",
  takes = takes_numbers,
  fields = c(donor_fields, scales = function(x, op, context) is_doubles(x, length(op$input))),
  sql_obstacle = neighbour_obstacle
)

define_op("neighbour_distance",
  takes = takes_numbers,
  fields = donor_fields,
  sql_obstacle = neighbour_obstacle,
  # A training row is not its own neighbour.
  cross_fitted = function(op) TRUE
)
