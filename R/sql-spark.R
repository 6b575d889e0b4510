spark_sql <- function(connection, sql) {
  sparklyr::invoke(sparklyr::spark_session(connection), "sql", sql)
}

define_dialect("spark",
  connections = "spark_connection", aggregates_outer_columns = FALSE,
  query = function(connection, sql) sparklyr::sdf_collect(spark_sql(connection, sql)),
  lazy = function(connection, sql) sparklyr::sdf_register(spark_sql(connection, sql)),
  describe = function(ask, from, dialect) {
    types <- ask(paste("DESCRIBE QUERY", no_rows_sql(from)))
    list(kinds = rlang::set_names(spark_kinds(types$data_type), types$col_name))
  },
  name = function(x) {
    column <- x[grepl("${", x, fixed = TRUE)]
    if (length(column) > 0) {
      stop_prepline("names", column = column, c(
        "Spark would substitute a variable in the name {.var {column}}.",
        i = "Rename the column, or the level that it is named after."
      ))
    }
    enclose(x, "`")
  },
  # Spark substitutes ${...} before it parses, even inside a string.
  text = function(x) {
    x <- gsub("'", "\\'", double_backslashes(x), fixed = TRUE)
    sprintf("'%s'", gsub("$", "\\u0024", x, fixed = TRUE))
  },
  number = "NANVL(CAST(%s AS DOUBLE), CAST(NULL AS DOUBLE))",
  string = "CAST(%s AS STRING)",
  fail = "raise_error(%s)", recase = "%s(%s)", special = "([\\\\$])",
  replace = "REGEXP_REPLACE(%s, %s, %s)", letters = "REGEXP_REPLACE(%s, '[^\\\\p{L} +-]', '')",
  extract = "CASE WHEN %1$s RLIKE %2$s THEN REGEXP_EXTRACT(%1$s, %2$s, 0) END",
  hex = "CAST(CONV(%s, 16, 10) AS BIGINT)",
  floor = guarded_floor, statistics = list(quantile = "PERCENTILE(%s, %s)"),
  seconds = "CAST(FROM_UTC_TIMESTAMP(%s, CURRENT_TIMEZONE()) AS DOUBLE)",
  latest = "(SELECT MAX_BY(%s, t) %s)",
  divide = "DIV", row_number = "monotonically_increasing_id()",
  unpivot = function(values, shared, from) {
    pairs <- toString(paste0(seq_along(values), ", ", values))
    sprintf("SELECT %s, stack(%d, %s) AS (k, v) FROM %s", shared, length(values), pairs, from)
  }
)

spark_kinds <- function(types) {
  kinds <- rep("other", length(types))
  kinds[grepl("^(tinyint|smallint|int$|bigint|float|double|decimal)", types)] <- "number"
  kinds[grepl("^(string|varchar|char)", types)] <- "text"
  kinds[grepl("^(date|timestamp)", types)] <- "time"
  replace(kinds, types == "boolean", "logical")
}
