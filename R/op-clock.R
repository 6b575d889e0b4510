# A date or time as seconds since 1970 on a `zone`'s wall clock.
op_clock <- function(input, output, zone) new_op("clock", input, output, "number", zone = zone)

zone_obstacle <- function(zone) {
  if (!is.null(zone) && zone != "UTC") "times are read in UTC; convert them to it before fitting"
}

define_op("clock",
  takes = "time",
  fields = list(zone = optional(is_name)),
  compute = function(ops, columns, step, context) {
    lapply(ops, function(op) clock_seconds(columns[[op$input]], op[["zone"]]))
  },
  sql = function(op, x, dialect, ...) sprintf(dialect$seconds, x),
  sql_obstacle = function(op, dialect) zone_obstacle(op[["zone"]])
)
