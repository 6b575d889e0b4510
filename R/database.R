# A table in a database: its `connection`, `dialect`, the SQL to select it `from`, and the `kinds`
# and `levels` of its columns. prepline only ever sends SELECTs to the user's connection.

is_lazy <- function(data) inherits(data, "tbl_lazy")

# `data` as fitting takes it. A file is opened in a private DuckDB until the calling function ends.
local_data <- function(data, frame = parent.frame()) {
  if (is_lazy(data)) {
    return(open_lazy(data))
  }
  if (!rlang::is_string(data)) {
    return(data)
  }
  check_file(data)
  rlang::check_installed(c("DBI", "duckdb"), "to fit on a file.")
  folder <- tempfile("prepline")
  config <- list(
    temp_directory = folder, threads = as.character(thread_count()),
    memory_limit = getOption("prepline.memory", "2GB"),
    autoinstall_known_extensions = "false"
  )
  connection <- DBI::dbConnect(duckdb::duckdb(config = config))
  close <- function() {
    DBI::dbDisconnect(connection, shutdown = TRUE)
    unlink(folder, recursive = TRUE)
  }
  do.call(on.exit, list(as.call(list(close)), add = TRUE), envir = frame)
  open_file(normalizePath(data), new_database(connection, "duckdb"))
}

new_database <- function(connection, dialect) {
  dialect <- sql_dialect(dialect)
  structure(
    list(connection = connection, dialect = dialect, row_number = dialect$row_number),
    class = "prepline_database"
  )
}

open_lazy <- function(data) {
  rlang::check_installed(c("DBI", "dbplyr", "dplyr"), "to work on a lazy table.")
  connection <- dbplyr::remote_con(data)
  known <- c(
    duckdb_connection = "duckdb", PqConnection = "postgres", PostgreSQLConnection = "postgres",
    SQLiteConnection = "sqlite", spark_connection = "spark"
  )
  dialect <- known[intersect(class(connection), names(known))]
  if (length(dialect) == 0) {
    stop_prepline("dialect", c(
      "prepline has no SQL for a {.cls {class(connection)[[1]]}}.",
      i = "Use DuckDB, PostgreSQL, SQLite or Spark, or {.fn dplyr::collect} the table."
    ))
  }
  database <- new_database(connection, dialect[[1]])
  with_columns(database, paste0("(\n", dbplyr::sql_render(data), "\n)"))
}

open_file <- function(path, database) {
  # DuckDB would take these characters as a pattern that matches other files.
  file <- database$dialect$text(gsub("([*?[])", "[\\1]", path))
  if (grepl("[.](parquet|pq)$", path, ignore.case = TRUE)) {
    from <- sprintf("(SELECT * FROM read_parquet(%s, hive_partitioning = false))", file)
    database <- with_columns(database, from)
    if (!"file_row_number" %in% names(database$kinds)) {
      database$from <- sub("))$", ", file_row_number = true))", from)
      database$row_number <- "t.file_row_number"
    }
    return(database)
  }
  if (!grepl("[.](csv|tsv|txt)([.]gz)?$", path, ignore.case = TRUE)) {
    stop_argument("data", "a data frame, a lazy table, or a .parquet or .csv file", path)
  }
  # DuckDB can take a decimal comma for the separator.
  start <- iconv(readLines(path, 1000, warn = FALSE), "UTF-8", "UTF-8", sub = "?")
  if (!any(nzchar(start))) stop_prepline("empty", "The file holds no table.")
  open_csv(file, find_separator(start[nzchar(start)]), database)
}

with_columns <- function(database, from) {
  database$from <- from
  empty <- paste("SELECT * FROM", from, "AS t WHERE 1 = 0")
  if (database$dialect$id == "spark") {
    types <- fetch(database, paste("DESCRIBE QUERY", empty))
    database$kinds <- rlang::set_names(spark_kinds(types$data_type), types$col_name)
    return(database)
  }
  columns <- as_columns(fetch(database, empty))
  database$kinds <- column_kinds(columns)
  database$levels <- lapply(Filter(is.factor, columns), known_levels)
  # SQLite knows the type of a computed column only from its values.
  unknown <- names(which(database$kinds == "logical" & database$dialect$id == "sqlite"))
  if (length(unknown) > 0) {
    types <- toString(sprintf("TYPEOF(MAX(t.%s))", database$dialect$name(unknown)))
    types <- unlist(fetch(database, paste("SELECT", types, "FROM", from, "AS t")))
    database$kinds[unknown] <- ifelse(types == "text", "text", "number")
  }
  database
}

spark_kinds <- function(types) {
  kinds <- rep("other", length(types))
  kinds[grepl("^(tinyint|smallint|int$|bigint|float|double|decimal)", types)] <- "number"
  kinds[grepl("^(string|varchar|char)", types)] <- "text"
  kinds[grepl("^(date|timestamp)", types)] <- "time"
  replace(kinds, types == "boolean", "logical")
}

fetch <- function(database, sql, send = DBI::dbGetQuery) {
  force(sql)
  rlang::try_fetch(
    as.data.frame(if (database$dialect$id == "spark") {
      sparklyr::sdf_collect(
        sparklyr::invoke(sparklyr::spark_session(database$connection), "sql", sql)
      )
    } else {
      send(database$connection, sql)
    }),
    error = function(error) {
      stop_prepline("database", "The database could not read the table.", parent = error)
    }
  )
}

# A query on the table. A column that is needed as `kinds` says must have that sort of type.
database_query <- function(database, kinds = character(), arg = "newdata") {
  check_has_columns(names(database$kinds), names(kinds), arg)
  given <- database$kinds[names(kinds)]
  # SQLite has no booleans, and holds dates as numbers or text.
  is_loose <- database$dialect$id == "sqlite" &
    (kinds == "logical" & given == "number" | kinds == "time")
  for (i in which(given != kinds & !(is_category(given) & is_category(kinds)) & !is_loose)) {
    stop_changed_type(names(kinds)[[i]], given[[i]], kinds[[i]])
  }
  read_as <- replace(database$kinds, names(kinds)[is_loose], kinds[is_loose])
  new_query(database$from, database$dialect, read_as)
}
