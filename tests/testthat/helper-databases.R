# Real databases for the tests. PostgreSQL, MySQL and Spark need what .ci/run sets up.

connections <- new.env()

connect <- function(dialect) {
  skip_on_cran()
  skip_if_not_installed("dbplyr")
  if (is.null(connections[[dialect]])) {
    connection <- switch(dialect,
      duckdb = connect_duckdb(),
      sqlite = connect_sqlite(),
      postgres = connect_postgres(),
      mysql = connect_mysql(),
      spark = connect_spark()
    )
    connections[[dialect]] <- connection
    withr::defer(DBI::dbDisconnect(connection), testthat::teardown_env())
  }
  connections[[dialect]]
}

connect_duckdb <- function() {
  skip_if_not_installed("duckdb")
  DBI::dbConnect(duckdb::duckdb(config = list(autoinstall_known_extensions = "false")))
}

connect_sqlite <- function() {
  skip_if_not_installed("RSQLite")
  DBI::dbConnect(RSQLite::SQLite())
}

connect_postgres <- function() {
  skip_if_not_installed("RPostgres")
  port <- Sys.getenv("PREPLINE_POSTGRES_PORT")
  skip_if(port == "", "no PostgreSQL server was started")
  connection <- DBI::dbConnect(
    RPostgres::Postgres(),
    host = "127.0.0.1", port = port, user = "postgres"
  )
  DBI::dbExecute(connection, "CREATE COLLATION pg_temp.blind
    (provider = icu, locale = 'und-u-ks-level2', deterministic = false)")
  connection
}

connect_mysql <- function() {
  skip_if_not_installed("RMariaDB")
  port <- Sys.getenv("PREPLINE_MYSQL_PORT")
  skip_if(port == "", "no MySQL server was started")
  connection <- DBI::dbConnect(
    RMariaDB::MariaDB(),
    host = "127.0.0.1", port = as.integer(port), username = "root", group = NULL
  )
  DBI::dbExecute(connection, "CREATE DATABASE IF NOT EXISTS prepline CHARACTER SET utf8mb4")
  DBI::dbExecute(connection, "USE prepline")
  connection
}

connect_spark <- function() {
  skip_if_not_installed("sparklyr")
  skip_if(Sys.getenv("SPARK_HOME") == "", "SPARK_HOME is not set")
  log <- tempfile(fileext = ".log")
  file.create(log)
  withr::local_envvar(SPARK_LOCAL_IP = "127.0.0.1", SPARKLYR_LOG_FILE = log)
  # The queries are too short to repay Java's optimising compiler.
  java <- "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC"
  withr::local_envvar(JAVA_TOOL_OPTIONS = java)
  withr::local_dir(tempdir())
  config <- sparklyr::spark_config()
  hosts <- c("spark.driver.host", "spark.driver.bindAddress", "sparklyr.gateway.address")
  config[hosts] <- "127.0.0.1"
  config$spark.sql.shuffle.partitions <- 2
  config$spark.sql.catalogImplementation <- "in-memory"
  config$sparklyr.connect.enablehivesupport <- FALSE
  config$`sparklyr.shell.driver-memory` <- "3g"
  config$sparklyr.connect.aftersubmit <- function() await_gateway(log)
  sparklyr::spark_connect("local[2]", spark_home = Sys.getenv("SPARK_HOME"), config = config)
}

# The backend opens its port once just to see that it is free, and drops a client that comes then.
await_gateway <- function(log) {
  for (turn in 1:600) {
    lines <- readLines(log, warn = FALSE)
    if (any(grepl("is waiting for sparklyr client", lines, fixed = TRUE))) {
      return(invisible())
    }
    Sys.sleep(0.2)
  }
  stop("Spark did not start:\n", paste(lines, collapse = "\n"))
}

write_parquet <- function(data, path = tempfile(fileext = ".parquet")) {
  duck <- connect("duckdb")
  DBI::dbWriteTable(duck, "outgoing", data, overwrite = TRUE)
  DBI::dbExecute(
    duck, sprintf("COPY outgoing TO %s (FORMAT parquet)", DBI::dbQuoteString(duck, path))
  )
  path
}

storable <- function(data, dialect) {
  data[] <- lapply(data, function(x) {
    if (dialect == "mysql" && is.double(x)) x[is.nan(x)] <- NA
    if (is.factor(x)) as.character(x) else x
  })
  data
}

# MySQL has no infinity, so its tables get a large number.
finite_in <- function(data, dialect) {
  if (dialect != "mysql") {
    return(data)
  }
  for (i in which(vapply(data, function(x) is.double(x) && any(is.infinite(x)), TRUE))) {
    data[[i]] <- pmin(pmax(data[[i]], -1e6), 1e6)
  }
  data
}

# Stores a table with the driver's own quoting, and gives its name.
upload <- function(data, dialect) {
  connection <- connect(dialect)
  data <- storable(data, dialect)
  name <- paste0("t", rlang::hash(data))
  if (dialect == "spark") {
    view <- "CREATE OR REPLACE TEMP VIEW %s USING parquet OPTIONS (path '%s')"
    run_in_spark(sprintf(view, name, write_parquet(data)))
  } else {
    DBI::dbWriteTable(connection, name, data, overwrite = TRUE, temporary = TRUE)
  }
  name
}

run_in_spark <- function(sql) {
  sparklyr::invoke(sparklyr::spark_session(connect("spark")), "sql", sql)
}

as_lazy <- function(data, dialect) dplyr::tbl(connect(dialect), upload(data, dialect))

# Spark's results come through Parquet, so that sparklyr's conversions play no part.
run_sql <- function(sql, dialect) {
  if (dialect != "spark") {
    connection <- connect(dialect)
    return(DBI::dbGetQuery(connection, sql))
  }
  folder <- withr::local_tempfile()
  sparklyr::invoke(sparklyr::invoke(run_in_spark(sql), "write"), "parquet", folder)
  run_sql(sprintf("SELECT * FROM '%s/*.parquet'", folder), "duckdb")
}

# Compares cell by cell, after putting the database's rows in order of `id`.
expect_same_rows <- function(actual, expected) {
  actual <- as.data.frame(actual)[order(actual$id), , drop = FALSE]
  expect_identical(names(actual), names(expected))
  is_same <- mapply(function(a, e) {
    if (is.character(e) || is.factor(e)) {
      return(identical(as.character(a), as.character(e)))
    }
    a <- as.double(a)
    e <- as.double(e)
    is_close <- a == e | abs(a - e) <= 1e-12 * abs(e) + 1e-13
    identical(is.na(a), is.na(e)) && all(is_close, na.rm = TRUE)
  }, actual, expected)
  expect_identical(names(expected)[!is_same], character())
}

for_each_dialect <- function(title, check, dialects = all_dialects) {
  for (dialect in dialects) {
    test_that(paste0(dialect, ": ", title), {
      connect(dialect)
      check(dialect)
    })
  }
}

hostile_levels <- c(
  "O'Brien", "say \"hi\"", "back\\slash\\", "\u0432\u0440\u0430\u0447", "'); DROP TABLE t; --",
  "${x} $1 ? :a %s", "NA", "", " two\nlines\t", "<a>&amp;`", "=1+1", "\U0001F600"
)

# The contract's table with hostile names and levels.
hostile_table <- function(n = 600, seed = 1) {
  data <- contract_table(n, seed)
  rows <- which(data$job %in% c("nurse", "driver"))
  data$job[rows] <- hostile_levels[rows %% 6 + 1 + 6 * (data$job[rows] == "driver")]
  names(data)[c(1, 3, 5)] <- c("a \"b\" `c`", "x'; --\\ <k>", "\u0440\u043e\u043b\u044c")
  data
}

# New rows that hold missing, unseen and infinite values, and each cut of some fits with its
# neighbours. The `spared` columns keep values that suit their types.
probing_rows <- function(..., spared = NULL) {
  ops <- unlist(lapply(list(...), function(fit) recipe_of(fit)$program$ops), recursive = FALSE)
  ops <- Filter(function(op) length(op$cuts) > 0, ops)
  cuts <- lapply(split(lapply(ops, `[[`, "cuts"), pluck_all(ops, "input", "")), unlist)
  cuts <- lapply(cuts, unique)
  data <- hostile_table(max(150, 10 + 3 * lengths(cuts)), seed = 2)
  data[[5]][1:3] <- c("astronaut", "CLERK", "clerk ")
  data$region[4] <- NA
  data$age[5:6] <- c(NA, 30L)
  data[[3]][7:9] <- c(NaN, Inf, -Inf)
  for (column in setdiff(intersect(names(cuts), names(Filter(is.numeric, data))), spared)) {
    near <- outer(cuts[[column]], 1 + c(0, 2^-52, -2^-52))
    data[[column]][10 + seq_along(near)] <- near
  }
  cbind(data, id = seq_len(nrow(data)))
}

# All that a recipe learned, which leaves out how it knows its training table.
learned <- function(rec) c(rec["steps"], rec$program[c("steps", "ops")])

# Tests that the last of some operations gives the `expected` column in memory and in each database,
# and that it is refused with each of the `damaged` fields in turn.
test_ops <- function(title, ops, data, expected, damaged, dialects = all_dialects) {
  last <- length(ops)
  kinds <- column_kinds(as.list(data))
  data$id <- seq_len(nrow(data))
  expected <- data.frame(id = data$id, result = expected)
  program <- new_program(kinds, ops, c(result = ops[[last]]$output))
  test_that(paste("memory:", title), {
    result <- suppressMessages(predict_program(program, data))
    expect_same_rows(cbind(data["id"], result), expected)
    expect_no_error(validate_program(program))
    for (i in seq_along(damaged)) {
      broken <- program
      broken$ops[[last]][names(damaged)[[i]]] <- damaged[i]
      expect_refusal(validate_program(broken), "damaged", names(damaged)[[i]])
    }
  })
  for_each_dialect(title, dialects = dialects, function(dialect) {
    is_infinite <- Reduce(`|`, lapply(c(data, expected), is.infinite))
    rows <- dialect != "mysql" | !is_infinite
    query <- new_query(upload(data[rows, ], dialect), sql_dialect(dialect), kinds)
    expect_same_rows(run_sql(program_sql(program, query, "id", NULL), dialect), expected[rows, ])
  })
}

# What a database gives for one expression.
sql_value <- function(sql, dialect) run_sql(paste("SELECT", sql, "AS v"), dialect)$v

# A dialect's literals must come back exactly.
expect_exact_literals <- function(dialect) {
  connect(dialect)
  numbers <- c(0.1 + 0.2, -1e-300, 2^53 + 2, if (dialect != "mysql") c(Inf, -Inf), NA)
  literals <- c(
    sql_number(numbers, sql_dialect(dialect)), sql_text(hostile_levels, sql_dialect(dialect))
  )
  fields <- toString(paste0(literals, " AS v", seq_along(literals)))
  found <- unname(as.list(run_sql(paste("SELECT", fields), dialect)))
  expect_equal(unlist(found[seq_along(numbers)]), numbers, tolerance = 1e-15)
  expect_identical(unlist(found[-seq_along(numbers)]), hostile_levels)
}
