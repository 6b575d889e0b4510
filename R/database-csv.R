# A CSV file is parsed once, into the private database, with types taken from all its rows.
open_csv <- function(file, database) {
  fetch(database, sprintf(
    "CREATE TEMP TABLE loaded AS SELECT * FROM read_csv(%s, header = true, sample_size = -1,
       hive_partitioning = false, nullstr = ['', 'NA'], allow_quoted_nulls = false,
       auto_type_candidates = ['BIGINT', 'DOUBLE', 'DATE', 'TIMESTAMP', 'VARCHAR'])", file
  ))
  database <- with_columns(database, "loaded")
  for (column in find_decimal_commas(database)) {
    fetch(database, sprintf(
      "ALTER TABLE loaded ALTER %1$s TYPE DOUBLE USING CAST(REPLACE(%1$s, ',', '.') AS DOUBLE)",
      database$dialect$name(column)
    ))
    database$kinds[[column]] <- "number"
  }
  if (!"rowid" %in% tolower(names(database$kinds))) database$row_number <- "t.rowid"
  database
}

# Text columns that are numbers with a decimal comma. Numbers with other marks in them would be
# binned as thousands of levels, so they are an error.
find_decimal_commas <- function(database) {
  columns <- names(which(database$kinds == "text"))
  if (length(columns) == 0) {
    return(character())
  }
  all_match <- function(pattern) {
    tests <- sprintf(
      "BOOL_AND(REGEXP_FULL_MATCH(TRIM(%s), '%s'))", database$dialect$name(columns), pattern
    )
    unlist(fetch(database, paste("SELECT", toString(tests), "FROM loaded"))) %in% TRUE
  }
  has_comma <- all_match("[-+]?(0|[1-9]\\d*)(,\\d+)?([eE][-+]?\\d+)?")
  is_grouped <- all_match("[-+]?(0|[1-9]\\d{0,2}([,. \u00a0]\\d{3})*)([.,]\\d+)?")
  may_be_thousands <- all_match("[-+]?(0|[1-9]\\d{0,2}(,\\d{3})*)")
  is_whole <- all_match("[-+]?\\d+")
  column <- columns[!is_whole & (may_be_thousands | (is_grouped & !has_comma))]
  if (length(column) > 0) {
    stop_prepline("ambiguous", column = column, c(
      "The numbers in {.var {column}} seem to have marks between thousands, as in 1,234.",
      i = "Save the file without them, or read it into a data frame first."
    ))
  }
  columns[has_comma & !is_whole]
}
