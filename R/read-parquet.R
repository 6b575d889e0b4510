# A private DuckDB, and Parquet files, which it reads.

# The bytes that the private database may take.
memory_limit <- function() {
  limit <- getOption("prepline.memory", "2GB")
  pattern <- "(?i)^ *([0-9]+(?:[.][0-9]+)?) *([kmgt]?)(i?)b? *$"
  parts <- if (rlang::is_string(limit)) lower_text(stringi::stri_match_first_regex(limit, pattern))
  if (is.null(parts) || is.na(parts[[1]])) {
    stop_argument("options(prepline.memory)", "a size such as \"8GB\"", limit)
  }
  power <- match(parts[[3]], c("k", "m", "g", "t"), nomatch = 0)
  as.double(parts[[2]]) * (if (parts[[4]] == "i") 1024 else 1000)^power
}

# It is closed when the function of the `frame` ends.
local_duckdb <- function(frame, why) {
  rlang::check_installed(c("DBI", "duckdb"), why)
  config <- list(
    temp_directory = local_folder(frame), threads = as.character(thread_count()),
    # With less it cannot even fill its buffers.
    memory_limit = sprintf("%.0fB", max(memory_limit(), 256e6)),
    autoinstall_known_extensions = "false"
  )
  connection <- DBI::dbConnect(duckdb::duckdb(config = config))
  on_leaving(frame, function() DBI::dbDisconnect(connection, shutdown = TRUE))
  new_database(connection, sql_dialect("duckdb"))
}

# DuckDB would take these characters as a pattern that matches other files.
file_sql <- function(path, database) database$dialect$text(gsub("([*?[])", "[\\1]", path))

read_parquet_file <- function(path) {
  database <- open_parquet(path, local_duckdb(environment(), "to read Parquet files."))
  fields <- toString(database$dialect$name(names(database$kinds)))
  as_columns(fetch(database, sprintf("SELECT %s FROM %s AS t", fields, database$from)))
}

open_parquet <- function(path, database) {
  file <- sprintf("read_parquet(%s, hive_partitioning = false", file_sql(path, database))
  described <- fetch(database, sprintf("DESCRIBE SELECT * FROM %s)", file))
  fields <- database$dialect$name(described$column_name)
  # A double would round these, and two keys could become one.
  wide <- grep("^U?(BIG|HUGE)INT$|^DECIMAL[(][0-9]{2},0[)]$", described$column_type)
  if (length(wide) > 0) {
    tests <- sprintf("BOOL_OR(%s NOT BETWEEN -%2$.0f AND %2$.0f)", fields[wide], 2^53)
    wide <- wide[which(unlist(fetch(database, sprintf("SELECT %s FROM %s)", toString(tests), file))))]
    fields[wide] <- sprintf("CAST(%1$s AS VARCHAR) AS %1$s", fields[wide])
  }
  database <- with_columns(database, sprintf("(SELECT %s FROM %s))", toString(fields), file))
  if (!"file_row_number" %in% tolower(names(database$kinds))) {
    database$from <- sprintf(
      "(SELECT %s, file_row_number FROM %s, file_row_number = true))", toString(fields), file
    )
    database$row_number <- "t.file_row_number"
  }
  database
}
