# A large delimited file as the table `loaded` of a private DuckDB, with the same trimmed text in
# the same rows as read_delimited() and type_grid() would keep.

# The `database`, the `sep`, and by each column's name its field in `fields`.
load_delimited <- function(path, database, options) {
  survey_text(path, options)
  layout <- find_layout(path, options)
  loaded <- list(database = database, sep = layout$sep)
  # One more than the header has, for a separator at the end of a row.
  fields <- paste0("c", seq_len(layout$width + 1))
  text <- database$dialect$text
  trimmed <- sprintf("TRIM(REPLACE(%s, CHR(13) || CHR(10), CHR(10)), %s)", fields, text(blank_characters))
  # As for fread(), spaces round NA do not count, and quotes do.
  cells <- sprintf("CASE WHEN %1$s = 'NA' OR TRIM(%1$s) <> 'NA' THEN NULLIF(%2$s, '') END AS %1$s", fields, trimmed)
  file <- function(na) csv_sql(path, layout, fields, na, database)
  rlang::try_fetch(
    change_loaded(loaded, "CREATE TEMP TABLE loaded AS SELECT %s FROM %s", toString(cells), file("NA")),
    error = function(error) {
      stop_prepline("file", parent = error$parent, c(
        "Some rows of {.file {options$path}} do not fit the table, and would be lost or merged.",
        i = "Look for an unclosed quote, a separator inside a cell that is not quoted, or text that
             is not UTF-8."
      ))
    }
  )
  counts <- unlist(ask_loaded(loaded, "SELECT %s FROM loaded", toString(sprintf("COUNT(%s)", c(fields, "*")))))
  if (counts[[length(fields)]] > 0) {
    first <- ask_loaded(loaded, "SELECT MIN(rowid) FROM loaded WHERE %s IS NOT NULL", fields[[length(fields)]])
    stop_long_row(format_count(first[[1]] + 1), layout$width)
  }
  if (counts[[named_width(layout)]] < counts[[length(counts)]]) {
    report_loaded_short(loaded, fields, layout, file("\n"))
  }
  check_loaded_swallowed(loaded, fields, layout)
  names <- kept_names(layout$header, counts[seq_len(layout$width)] == 0)
  loaded$fields <- rlang::set_names(fields[which(!is.na(names))], names[!is.na(names)])
  report_empty_rows(change_loaded(loaded, "DELETE FROM loaded WHERE %s", all_null(loaded$fields))[[1]])
  if (length(loaded$fields) > 1) drop_loaded_notes(loaded)
  loaded
}

# Nothing is left for DuckDB to detect. It cannot both pad rows and share them among threads.
csv_sql <- function(path, layout, fields, na, database) {
  text <- database$dialect$text
  sprintf(
    "read_csv(%s, auto_detect = false, header = false, skip = %d, delim = %s, quote = '\"',
       escape = '\"', comment = '', columns = {%s}, nullstr = %s, allow_quoted_nulls = false,
       null_padding = true, parallel = false, compression = 'none', hive_partitioning = false)",
    file_sql(path, database), length(layout$lines), text(layout$sep),
    toString(sprintf("'%s': 'VARCHAR'", fields)), text(na)
  )
}

ask_loaded <- function(loaded, ...) fetch(loaded$database, sprintf(...))

change_loaded <- function(loaded, ...) fetch(loaded$database, sprintf(...), send = DBI::dbExecute)

all_null <- function(fields) balanced_sql(paste(fields, "IS NULL"), "AND")

# In the `file` no text stands for missing, so a NULL is padding.
report_loaded_short <- function(loaded, fields, layout, file) {
  row <- sprintf("CONCAT_WS(%s, %s)", loaded$database$dialect$text(layout$sep), toString(fields))
  found <- ask_loaded(
    loaded, "SELECT COUNT(*), FIRST(%s) FROM %s WHERE %s IS NULL AND TRIM(CONCAT(%s)) <> ''",
    row, file, fields[[named_width(layout)]], toString(fields)
  )
  report_short_rows(found[[1]], found[[2]])
}

check_loaded_swallowed <- function(loaded, fields, layout) {
  longest <- sprintf("ARG_MAX(%1$s, LENGTH(%1$s)) FILTER (CONTAINS(%1$s, CHR(10)))", fields)
  check_swallowed(unlist(ask_loaded(loaded, "SELECT %s FROM loaded", toString(longest))), layout)
}

# As drop_notes().
drop_loaded_notes <- function(loaded) {
  first <- loaded$fields[[1]]
  is_alone <- all_null(loaded$fields[-1])
  alone <- ask_loaded(loaded, "SELECT %s, rowid FROM loaded WHERE %s", first, is_alone)
  others <- ask_loaded(loaded, "SELECT %s FROM loaded WHERE NOT (%s) LIMIT 1000", first, is_alone)
  notes <- alone[is_note(alone[[1]], others[[1]]), ]
  report_notes(notes[[1]])
  if (nrow(notes) > 0) {
    rows <- toString(sprintf("%.0f", notes$rowid))
    change_loaded(loaded, "DELETE FROM loaded WHERE rowid IN (%s)", rows)
  }
}
