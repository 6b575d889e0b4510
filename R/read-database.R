# A file that is fitted on without being loaded: a private DuckDB reads it.

# `data` as fitting takes it. A file is loaded if it is small, and is otherwise opened in a private
# DuckDB until the calling function ends. Either way its columns are read as `spellings` say, and
# the result has the attribute "spellings"; see parse_columns().
local_data <- function(data, frame = parent.frame(), spellings = list()) {
  if (is_lazy(data)) {
    return(open_lazy(data))
  }
  if (!rlang::is_string(data)) {
    return(data)
  }
  check_file(data)
  if (!grepl("[.](parquet|pq)$", data, ignore.case = TRUE) && file.size(data) < 2e8) {
    file <- read_file(data, spellings = spellings)
    return(structure(file$data, spellings = file$spellings))
  }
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
  open_file(normalizePath(data), new_database(connection, sql_dialect("duckdb")))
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

# A CSV file is parsed once, into the private database, with types taken from all its rows.
open_csv <- function(file, separator, database) {
  change <- function(...) fetch(database, sprintf(...), send = DBI::dbExecute)
  change(
    "CREATE TEMP TABLE loaded AS SELECT * FROM read_csv(%s, delim = '%s', header = true,
       sample_size = -1, hive_partitioning = false, nullstr = ['', 'NA'],
       allow_quoted_nulls = false, comment = '',
       auto_type_candidates = ['BIGINT', 'DOUBLE', 'DATE', 'TIMESTAMP', 'VARCHAR'])",
    file, separator
  )
  database <- with_columns(database, "loaded")
  texts <- names(which(database$kinds == "text"))
  quoted <- database$dialect$name(texts)
  if (length(texts) > 0) {
    change("UPDATE loaded SET %s", toString(sprintf("%1$s = NULLIF(TRIM(%1$s), '')", quoted)))
  }
  is_empty <- balanced_sql(paste(database$dialect$name(names(database$kinds)), "IS NULL"), "AND")
  change("DELETE FROM loaded WHERE %s", is_empty)
  for (i in which(holds_numbers(database, texts))) {
    change("ALTER TABLE loaded ALTER %1$s TYPE DOUBLE USING REPLACE(%1$s, ',', '.')", quoted[[i]])
    database$kinds[[texts[[i]]]] <- "number"
  }
  if (!"rowid" %in% tolower(names(database$kinds))) database$row_number <- "t.rowid"
  database
}

# Which text columns are numbers, with a decimal comma or padding. Numbers with anything else in or
# among them would be binned as thousands of levels, so they are an error.
holds_numbers <- function(database, columns) {
  if (length(columns) == 0) {
    return(logical())
  }
  quoted <- database$dialect$name(columns)
  ask <- function(fields) unlist(fetch(database, paste("SELECT", toString(fields), "FROM loaded")))
  matches <- function(pattern) sprintf("REGEXP_FULL_MATCH(%s, '[-+]?%s')", quoted, pattern)
  share <- function(pattern) ask(sprintf("COALESCE(AVG(CAST(%s AS INT)), 0)", matches(pattern)))
  number <- function(mark) sprintf("(0|[1-9]\\d*)(%s\\d+)?([eE][-+]?\\d+)?", mark)
  is_code <- share("\\d+") == 1 & share("0\\d+") > 0
  may_be_thousands <- share("(0|[1-9]\\d{0,2}(,\\d{3})*)") == 1 & share("\\d+") < 1
  is_number <- pmax(share(number(",")), share(number("[.]"))) == 1 & !may_be_thousands
  is_mostly <- share("[$\u20ac\u00a3]?\\d[\\d,. \u00a0]*%?") >= 0.9
  doubtful <- which(is_mostly & !is_number & !is_code)
  if (length(doubtful) > 0) {
    column <- columns[doubtful]
    first <- doubtful[[1]]
    example <- ask(sprintf("MAX(%s) FILTER (NOT %s)", quoted, matches(number("[.]")))[[first]])
    stop_prepline("ambiguous", column = column, c(
      "Column {.var {column[[1]]}} is mostly numbers, but holds {.val {example}}.",
      i = "Remove any title rows, units, stray text and marks between thousands, or load the file
           with {.fn read_data}."
    ))
  }
  is_number
}
