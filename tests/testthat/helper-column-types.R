# Tables in the types that each database's users choose, and not only doubles and text.

ordinary_types <- rbind(
  logical = c("BOOLEAN", "BOOLEAN", "BOOLEAN", "BIT(1)", "BOOLEAN"),
  integer = "INTEGER",
  long = "BIGINT",
  money = "DECIMAL(12, 2)",
  single = c("FLOAT", "REAL", "REAL", "FLOAT", "FLOAT"),
  double = c("DOUBLE", "REAL", "FLOAT8", "DOUBLE", "DOUBLE"),
  code = c("CHAR(8)", "CHAR(8)", "CHAR(8)", "CHAR(8)", "STRING"),
  text = c(
    "VARCHAR COLLATE NOCASE", "VARCHAR(40) COLLATE NOCASE", "VARCHAR(40) COLLATE pg_temp.blind",
    "VARCHAR(40) COLLATE utf8mb4_general_ci", "STRING"
  ),
  date = "DATE",
  instant = c("TIMESTAMPTZ", "TIMESTAMP", "TIMESTAMPTZ", "TIMESTAMP(6) NULL", "TIMESTAMP"),
  clock = c("TIMESTAMP", "TIMESTAMP", "TIMESTAMP", "DATETIME(6)", "TIMESTAMP_NTZ")
)
colnames(ordinary_types) <- c("duckdb", "sqlite", "postgres", "mysql", "spark")

# The narrowest of those types that holds a column exactly.
ordinary_type <- function(x) {
  if (!is.numeric(x)) {
    return(switch(class(x)[[1]],
      logical = "logical", Date = "date", POSIXct = "instant", factor = "code", "text"
    ))
  }
  is_exact <- function(scale) all(abs(x) < 1e9 & x == round(x * scale) / scale, na.rm = TRUE)
  fits <- c(
    double = any(is.nan(x)), integer = is.integer(x), long = is_exact(1), single = is_exact(2),
    money = is_exact(100)
  )
  c(names(which(fits)), "double")[[1]]
}

stored_tables <- new.env()

# As upload(), but only once, and in those types. `types` chooses them for some columns.
upload_typed <- function(data, dialect, types = NULL) {
  connection <- connect(dialect)
  types <- replace(vapply(data, ordinary_type, ""), names(types), types)
  name <- paste0("t", rlang::hash(list(data, types, dialect)))
  types[] <- ordinary_types[types, dialect]
  rlang::env_cache(stored_tables, name, {
    if (dialect == "spark") {
      columns <- enclose(names(data), "`")
      fields <- toString(sprintf("CAST(%s AS %s) AS %s", columns, types, columns))
      from <- upload(data, dialect)
      run_in_spark(sprintf("CREATE TEMP VIEW %s AS SELECT %s FROM %s", name, fields, from))
    } else {
      rows <- storable(data, dialect)
      DBI::dbWriteTable(connection, name, rows, field.types = types, temporary = TRUE)
    }
    name
  })
}

# Moves the session to another zone. DuckDB needs an extension for that, and SQLite has no zones.
local_session_zone <- function(dialect, frame = parent.frame()) {
  set <- function(zone) {
    if (dialect == "spark") run_in_spark(sprintf("SET TIME ZONE '%s'", zone))
    if (dialect == "postgres") DBI::dbExecute(connect(dialect), sprintf("SET TIME ZONE '%s'", zone))
  }
  set("America/New_York")
  withr::defer(set("UTC"), frame)
}

remembered_answers <- new.env()

# Steps ask for many of the same summaries, which a table that never changes need give only once.
local_remembered_queries <- function(dialect, frame = parent.frame()) {
  record <- dialects[[dialect]]
  remembering <- function(connection, sql) {
    key <- rlang::hash(c(dialect, sql))
    rlang::env_cache(remembered_answers, key, record$query(connection, sql))
  }
  assign(dialect, replace(record, "query", list(remembering)), dialects)
  withr::defer(assign(dialect, record, dialects), frame)
}
