define_dialect("sqlite",
  connections = "SQLiteConnection", is_loosely_typed = TRUE,
  # SQLite knows the type of a computed column only from its values.
  describe = function(ask, from, dialect) {
    columns <- standard_sql$describe(ask, from, dialect)
    unknown <- names(which(columns$kinds == "logical"))
    if (length(unknown) > 0) {
      types <- toString(sprintf("TYPEOF(MAX(t.%s))", dialect$name(unknown)))
      types <- unlist(ask(paste("SELECT", types, "FROM", from, "AS t")))
      columns$kinds[unknown] <- ifelse(types == "text", "text", "number")
    }
    columns
  },
  double = "REAL", infinity = "9e999", floor = guarded_floor,
  statistics = list(sd = NULL, var = NULL),
  # RSQLite stores a date as days, and a time as seconds.
  seconds = "CASE WHEN %1$s LIKE '____-__-__%%' THEN CAST(STRFTIME('%%s', %1$s) AS REAL)
    WHEN ABS(CAST(%1$s AS REAL)) < 2e5 THEN %1$s * 86400.0 ELSE CAST(%1$s AS REAL) END",
  # SQLite has no NaN, but its import of a CSV file leaves '' for a missing number.
  number = "CAST(NULLIF(%s, '') AS REAL)",
  string = "CAST(%s AS TEXT) COLLATE BINARY",
  barrier = " LIMIT -1 OFFSET 0", pmax = "MAX", pmin = "MIN", trim = "TRIM", has_log = FALSE,
  # The base of LOG() depends on which library supplies it.
  log = "(LOG(%s) / LOG(EXP(1.0)))",
  unpivot = function(values, shared, from) {
    k <- seq_along(values)
    sprintf(
      "SELECT %s, u.column1 AS k, CASE u.column1 %s END AS v FROM %s CROSS JOIN (VALUES %s) AS u",
      shared, paste("WHEN", k, "THEN", values, collapse = " "), from,
      toString(sprintf("(%d)", k))
    )
  }
)
