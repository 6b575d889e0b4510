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
