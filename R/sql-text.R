# The SQL form of each text action.

text_obstacle <- function(op, dialect) {
  if (op$action == "date") {
    "dates cannot be parsed in all their spellings; convert the column in the query"
  } else if (isTRUE(op$typos > 0)) {
    "edit distances are not counted as in R; leave `typos` at 0"
  } else if (is.null(dialect$replace) && !op$action %in% c(
    "trim", "recode", measuring_actions, "initial"
  )) {
    "text has no regular expressions, hashes or letter case beyond ASCII"
  }
}

text_sql <- function(op, x, dialect) {
  text <- function(value) sql_text(value, dialect)
  replace <- function(x, pattern, with) sprintf(dialect$replace, x, text(pattern), text(with))
  lower <- sprintf(dialect$recase %||% "%s%s", "LOWER", x)
  find <- function(x, table) match_sql(x, text(table$keys), text(table$values), "NULL")
  switch(op$action,
    trim = trim_sql(x, dialect),
    lower = lower,
    upper = sprintf(dialect$recase, "UPPER", x),
    replace = replace(x, op$pattern, gsub(dialect$special, "\\\\\\1", op$with)),
    extract = sprintf(dialect$extract, x, text(op$pattern)),
    latin = Reduce(function(x, letter) {
      sprintf("REPLACE(%s, %s, %s)", x, text(letter), text(to_latin[[letter]]))
    }, names(to_latin), x),
    recode = case_when(
      paste(x, "=", text(op$keys)), text(op$values), if (op$keeps_others) x else "NULL"
    ),
    respell = sprintf(
      "COALESCE(%s, %s, %s)",
      find(lower, op$folded), find(sprintf(dialect$letters, lower), op$letters), x
    ),
    length = sprintf("CAST(LENGTH(%s) AS %s)", x, dialect$double),
    count = {
      rest <- Reduce(
        function(x, symbol) sprintf("REPLACE(%s, %s, '')", x, text(symbol)), op$symbols, x
      )
      sprintf("CAST(LENGTH(%s) - LENGTH(%s) AS %s)", x, rest, dialect$double)
    },
    position = sprintf(
      "CAST(%s - 1 AS %s)", sprintf(dialect$position, x, text(op$symbols)), dialect$double
    ),
    initial = sprintf("NULLIF(SUBSTR(%s, 1, 1), '')", x),
    hash = {
      parts <- sprintf(dialect$hex, sprintf("SUBSTR(MD5(%s), %d, 8)", x, c(1, 9, 17, 25)))
      step <- function(so_far, part) {
        sprintf(
          "((%s * 4294967296 + %s) %% %d)", so_far, part, op$buckets
        )
      }
      sprintf(dialect$string, Reduce(step, parts, "0"))
    },
    number = {
      x <- trim_sql(x, dialect)
      plain <- replace(replace(x, group_marks(op$mark), ""), ",", ".")
      is_number <- paste(sprintf(dialect$extract, x, text(number_pattern(op$mark))), "IS NOT NULL")
      case_when(is_number, sprintf("CAST(%s AS %s)", plain, dialect$double), "NULL")
    }
  )
}

trim_sql <- function(x, dialect) {
  sprintf("NULLIF(%s(%s, %s), '')", dialect$trim, x, sql_text(blank_characters, dialect))
}
