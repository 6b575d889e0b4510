# What differs between databases.
#
#   name, text    quote an identifier and a string
#   double        the type; `literal` makes a number one, and `infinity` is that number
#   number        a column as a double, with NaN as NULL
#   string        a column as text that compares byte by byte
#   fail          raises an error with a message, or is NULL if the dialect cannot
#   barrier       ends a subquery that must be computed once, not copied into each use
#   unpivot       SELECT that gives, with `carried`, a row (k, v) for each of `values`
#   row_number    numbers rows from 0
#   floor, seconds, position
#                 a number's floor, a time's text as seconds since 1970, and a substring's place
#   statistics    aggregates of a column; the quantile also takes a probability
#   latest        a subquery for a value at the greatest `t`
#   log, has_log  the natural logarithm, and whether every installation has it
#   replace, extract, recase, letters, hex
#                 the text functions of R/sql-text.R, if it has them; `special` matches what must be
#                 escaped in a replacement
sql_dialect <- function(dialect) {
  check_choice(dialect, names(dialects))
  utils::modifyList(c(standard_sql, id = dialect), dialects[[dialect]])
}

enclose <- function(x, quote) {
  sprintf("%s%s%s", quote, gsub(quote, strrep(quote, 2), enc2utf8(x), fixed = TRUE), quote)
}

double_backslashes <- function(x) gsub("\\", "\\\\", enc2utf8(x), fixed = TRUE)

standard_sql <- list(
  name = function(x) enclose(x, "\""),
  text = function(x) enclose(x, "'"),
  double = "DOUBLE", literal = "%s", infinity = "CAST('Infinity' AS DOUBLE)",
  barrier = "", pmax = "GREATEST", pmin = "LEAST", trim = "BTRIM",
  divide = "/", row_number = "ROW_NUMBER() OVER () - 1",
  log = "LN(%s)", has_log = TRUE, floor = "FLOOR(%s)", position = "INSTR(%s, %s)",
  seconds = "CAST(EXTRACT(EPOCH FROM CAST(%s AS TIMESTAMP)) AS FLOAT8)",
  latest = "(SELECT %s %s ORDER BY t DESC LIMIT 1)",
  statistics = list(
    count = "COUNT(%1$s)", sum = "SUM(%1$s)", mean = "AVG(%1$s)", min = "MIN(%1$s)",
    max = "MAX(%1$s)", sd = "STDDEV_SAMP(%1$s)",
    var = "VAR_SAMP(%1$s)"
  )
)

# Where FLOOR() gives a 64-bit integer.
guarded_floor <- "CASE WHEN ABS(%1$s) < 4e15 THEN CAST(FLOOR(%1$s) AS DOUBLE) ELSE %1$s END"

dialects <- list(
  duckdb = list(
    number = "NULLIF(CAST(%s AS DOUBLE), CAST('NaN' AS DOUBLE))",
    string = "CAST(%s AS VARCHAR)",
    fail = "error(%s)", statistics = list(quantile = "QUANTILE_CONT(%s, %s)"),
    divide = "//", trim = "TRIM", recase = "%s(%s)", special = "(\\\\)",
    replace = "REGEXP_REPLACE(%s, %s, %s, 'g')",
    letters = "REGEXP_REPLACE(%s, '[^\\pL +-]', '', 'g')",
    extract = "CASE WHEN REGEXP_MATCHES(%1$s, %2$s) THEN REGEXP_EXTRACT(%1$s, %2$s) END",
    hex = "CAST('0x' || %s AS BIGINT)",
    unpivot = function(values, carried, from) {
      sprintf(
        "SELECT %s, UNNEST([%s]) AS k, UNNEST([%s]) AS v FROM %s",
        carried, toString(seq_along(values)), toString(values), from
      )
    }
  ),
  postgres = list(
    # An E string means the same whatever standard_conforming_strings says.
    text = function(x) {
      paste0(ifelse(grepl("\\", x, fixed = TRUE), "E", ""), enclose(double_backslashes(x), "'"))
    },
    double = "FLOAT8", literal = "%s::FLOAT8", infinity = "CAST('Infinity' AS FLOAT8)",
    number = "NULLIF(CAST(%s AS FLOAT8), CAST('NaN' AS FLOAT8))",
    string = "CAST(%s AS TEXT) COLLATE \"C\"",
    position = "STRPOS(%s, %s)", barrier = " OFFSET 0", special = "(\\\\)",
    # The C collation knows no letters beyond ASCII.
    recase = "(%s(%s COLLATE \"und-x-icu\") COLLATE \"C\")",
    replace = "(REGEXP_REPLACE(%s COLLATE \"und-x-icu\", %s, %s, 'g') COLLATE \"C\")",
    letters =
      "(REGEXP_REPLACE(%s COLLATE \"und-x-icu\", '[^[:alpha:] +-]', '', 'g') COLLATE \"C\")",
    extract = "((REGEXP_MATCH(%s COLLATE \"und-x-icu\", '(' || %s || ')'))[1] COLLATE \"C\")",
    hex = "CAST(CAST('x' || %s AS BIT(32)) AS BIGINT)",
    unpivot = function(values, carried, from) {
      sprintf(
        "SELECT %s, u.k, u.v FROM %s CROSS JOIN LATERAL (VALUES %s) AS u (k, v)",
        carried, from, toString(sprintf("(%d, %s)", seq_along(values), values))
      )
    }
  ),
  sqlite = list(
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
    unpivot = function(values, carried, from) {
      k <- seq_along(values)
      sprintf(
        "SELECT %s, u.column1 AS k, CASE u.column1 %s END AS v FROM %s CROSS JOIN (VALUES %s) AS u",
        carried, paste("WHEN", k, "THEN", values, collapse = " "), from,
        toString(sprintf("(%d)", k))
      )
    }
  ),
  spark = list(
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
    unpivot = function(values, carried, from) {
      pairs <- toString(paste0(seq_along(values), ", ", values))
      sprintf("SELECT %s, stack(%d, %s) AS (k, v) FROM %s", carried, length(values), pairs, from)
    }
  )
)

# With an exponent a number is a double everywhere; DuckDB would read a plain one as DECIMAL.
sql_number <- function(x, dialect) {
  x <- as.double(x)
  text <- sprintf(dialect$literal, sprintf("%.16e", x))
  text[x %in% Inf] <- dialect$infinity
  text[x %in% -Inf] <- paste0("-", dialect$infinity)
  replace(text, is.na(x), sprintf("CAST(NULL AS %s)", dialect$double))
}

sql_text <- function(x, dialect) replace(dialect$text(x), is.na(x), "NULL")

# A column of the table, as operations expect a column of that kind.
sql_input <- function(column, kind, dialect) {
  if (kind == "logical") {
    sprintf("CASE WHEN %s THEN 'TRUE' WHEN NOT %s THEN 'FALSE' END", column, column)
  } else if (kind == "number") {
    sprintf(dialect$number, column)
  } else {
    sprintf(dialect$string, column)
  }
}
