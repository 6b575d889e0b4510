# The table is uploaded first, so that a test skips where the database's packages are absent.
open_uploaded <- function(data, dialect) {
  lazy <- as_lazy(data, dialect)
  open_lazy(lazy)
}

# A source for the table in a database, which asks for every summary in SQL.
lazy_source <- function(data, dialect, weights = NULL) {
  sql_source(open_uploaded(data, dialect), weights)
}

# How many times the queries that `fit` sends for a table in SQLite or PostgreSQL read its rows.
count_scans <- function(data, dialect, fit) {
  lazy <- as_lazy(data, dialect)
  name <- dbplyr::remote_name(lazy)
  original <- dialects[[dialect]]
  withr::defer(assign(dialect, original, dialects))
  sent <- character()
  counting <- replace(original, "query", list(function(connection, sql) {
    sent <<- c(sent, sql)
    original$query(connection, sql)
  }))
  assign(dialect, counting, dialects)
  suppressMessages(fit(lazy))
  expect_match(sent, "^(SELECT|WITH) ")
  sum(stringi::stri_count_fixed(sent[!endsWith(sent, "WHERE 1 = 0")], name))
}
