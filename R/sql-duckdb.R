define_dialect("duckdb",
  connections = "duckdb_connection",
  number = "NULLIF(CAST(%s AS DOUBLE), CAST('NaN' AS DOUBLE))",
  string = "CAST(%s AS VARCHAR)",
  fail = "error(%s)", statistics = list(quantile = "QUANTILE_CONT(%s, %s)"),
  divide = "//", trim = "TRIM", recase = "%s(%s)", special = "(\\\\)",
  replace = "REGEXP_REPLACE(%s, %s, %s, 'g')",
  letters = "REGEXP_REPLACE(%s, '[^\\pL +-]', '', 'g')",
  extract = "CASE WHEN REGEXP_MATCHES(%1$s, %2$s) THEN REGEXP_EXTRACT(%1$s, %2$s) END",
  hex = "CAST('0x' || %s AS BIGINT)",
  unpivot = function(values, shared, from) {
    sprintf(
      "SELECT %s, UNNEST([%s]) AS k, UNNEST([%s]) AS v FROM %s",
      shared, toString(seq_along(values)), toString(values), from
    )
  }
)
