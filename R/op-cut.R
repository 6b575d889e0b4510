#' @rdname operations
#' @param cuts The cut points, in ascending order. An interval `(a, b]` includes its upper end.
#' @param values The results. For `op_cut()`, give one for each interval, then one for each
#'   `special` number, then one for missing. For `op_lookup()`, give one for each key, then one for
#'   missing, then one for any other level.
#' @param special Ascending numbers that have values of their own.
#' @param ... For `op_cut()` and `op_lookup()`, `levels` makes the result a factor, and `values` are
#'   then positions in `levels`; add `ordered = TRUE` for an ordered factor. For `op_formula()`,
#'   what each name in the formula stands for: a column's name, or a number.
#' @export
op_cut <- function(input, cuts, values, ..., special = double(), output = input) {
  special <- as.double(special)
  new_table_op("cut", input, output, values, cuts = as.double(cuts), special = special, ...)
}

define_op("cut",
  takes = "number",
  gives = c("number", "factor", "ordered"),
  fields = c(
    list(cuts = is_ascending, special = is_ascending),
    value_fields(function(op) length(op$cuts) + length(op$special) + 2)
  ),
  sql = function(op, x, dialect, ...) cut_sql(op, x, dialect),
  sql_obstacle = strict_obstacle
)

cut_sql <- function(op, x, dialect) {
  size <- length(op$values)
  last <- length(op$cuts) + 1
  unmet <- if (op$missing_is_new) size
  entries <- entries_sql(op, op$values, unmet, dialect)
  short <- entries_sql(op, op$values, unmet, dialect, sql_results)
  matches <- special_matches_cpp(op$special)
  specials <- last + matches$of
  special <- sql_decimal(matches$values, dialect)
  if (last == 1 && length(special) > dialect$most_branches) {
    present <- match_sql(x, special, entries[specials], entries[[last]])
    return(case_lines(paste(x, "IS NULL"), entries[[size]], present))
  }
  if (last == 1 && entries[[size]] == entries[[last]]) {
    return(case_lines(special, short[specials], entries[[last]], subject = x))
  }
  conditions <- c(paste(x, "IS NULL"), sprintf("%s = %s", x, special))
  cuts <- sql_decimal(op$cuts, dialect)
  if (last > dialect$most_branches) {
    ranges <- dialect$search(x, cuts, entries[seq_len(last)])
    return(case_lines(conditions, short[c(size, specials)], ranges))
  }
  conditions <- c(conditions, sprintf("%s <= %s", x, cuts))
  case_lines(conditions, short[c(size, specials, seq_along(cuts))], entries[[last]])
}
