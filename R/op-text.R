# An `action` on text. C++ calls apply_text_op() on a column's distinct strings.
op_text <- function(input, action, ..., kind = "text", output = input) {
  new_op("text", input, output, kind, action = action, ...)
}

measuring_actions <- c("length", "count", "position")
text_actions <- c(
  "trim", "lower", "upper", "initial", "latin", "replace", "extract", "recode", "respell", "hash"
)

# A field that only some actions have.
for_actions <- function(actions, test) function(x, op, context) !op$action %in% actions || test(x)

is_pairs <- function(x) {
  is.list(x) && is_name_set(x[["keys"]]) && is.character(x[["values"]]) &&
    length(x$keys) == length(x$values)
}

define_op("text",
  takes = "category",
  gives = c("number", "time", "text", "factor", "ordered"),
  fields = list(
    action = function(x, op, context) {
      numeric_actions <- c("number", measuring_actions)
      rlang::is_string(x, switch(op$kind, number = numeric_actions, time = "date", text_actions))
    },
    levels = optional(is_name_set), pattern = for_actions(c("replace", "extract"), is_pattern),
    with = for_actions("replace", is_name),
    mark = function(x, op, context) {
      op$action != "number" || rlang::is_string(x, c(".", ",", if (!is.null(op$unit)) "either"))
    },
    unit = function(x, op, context) is.null(x) || (op$action == "number" && is_unit(x)),
    symbols = for_actions(c("count", "position"), function(x) {
      is_names(x) && length(x) > 0 && all(nchar(x) == 1)
    }),
    keys = function(x, op, context) op$action != "recode" || is_pairs(op),
    values = optional(is.character), keeps_others = for_actions("recode", rlang::is_bool),
    folded = for_actions("respell", is_pairs), letters = for_actions("respell", is_pairs),
    typos = for_actions("respell", is_finite_number),
    buckets = for_actions("hash", function(x) is_count(1)(x) && x < 2^20),
    order = optional(one_of("dmy", "mdy", "ymd")), first_year = optional(is_first_year),
    zone = function(x, op, context) is.null(x) || (op$action == "date" && is_zone(x)),
    has_time = for_actions("date", rlang::is_bool)
  ),
  sql = function(op, x, dialect, ...) text_sql(op, x, dialect),
  sql_obstacle = function(op, dialect) {
    is_simple <- op$action %in% c("trim", "recode", "initial", measuring_actions)
    if (op$action == "date") {
      "dates cannot be parsed in all their spellings; convert the column in the query"
    } else if (isTRUE(op$typos > 0)) {
      "edit distances are not counted as in R; leave `typos` at 0"
    } else if (is.null(dialect$replace) && !is_simple) {
      "text has no regular expressions, hashes or letter case beyond ASCII"
    }
  },
  is_costly = TRUE
)

apply_text_op <- function(op, x) {
  if (op$action == "date") {
    return(parse_op_times(op, x))
  }
  if (!is.null(op[["unit"]])) {
    return(parse_numbers(x, op$mark, op$unit))
  }
  x <- valid_text(x)
  result <- switch(op$action,
    trim = trim_text(x),
    lower = lower_text(x),
    upper = stringi::stri_trans_toupper(x, "en"),
    replace = replace_pattern(x, op$pattern, op$with),
    extract = stringi::stri_extract_first_regex(x, op$pattern),
    latin = stringi::stri_replace_all_fixed(x, names(to_latin), to_latin, vectorize_all = FALSE),
    recode = ifelse(x %in% op$keys, op$values[match(x, op$keys)], if (op$keeps_others) x else NA),
    respell = respell(x, op),
    hash = hash_buckets(x, op$buckets),
    length = nchar(x),
    count = Reduce(`+`, lapply(op$symbols, stringi::stri_count_fixed, str = x)),
    position = or_else(stringi::stri_locate_first_fixed(x, op$symbols)[, 1], 0) - 1,
    initial = replace(substr(x, 1, 1), x == "", NA),
    number = parse_bare_numbers(x, op$mark)
  )
  gives_numbers <- op$action %in% c("number", measuring_actions)
  as.vector(result, if (gives_numbers) "double" else "character")
}

# Days or seconds since 1970. An operation without a `zone` reads as fits of format 1 did.
parse_op_times <- function(op, x) {
  is_format_1 <- is.null(op[["zone"]])
  written <- written_times(x, c(op, is_format_1 = is_format_1))
  if (op$has_time || is_format_1) {
    instants(written, op[["zone"]] %||% "UTC") / if (op$has_time) 1 else seconds_a_day
  } else {
    floor(written$clock / seconds_a_day)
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
    recode = {
      at <- order(op$keys, method = "radix")
      match_sql(x, text(op$keys[at]), text(op$values[at]), if (op$keeps_others) x else "NULL")
    },
    respell = sprintf(
      "COALESCE(%s, %s, %s)",
      find(lower, op$folded), find(sprintf(dialect$letters, lower), op$letters), x
    ),
    length = sprintf("CAST(%s(%s) AS %s)", dialect$length, x, dialect$double),
    count = {
      remove <- function(x, symbol) sprintf("REPLACE(%s, %s, '')", x, text(symbol))
      rest <- Reduce(remove, op$symbols, x)
      sprintf("CAST(%1$s(%2$s) - %1$s(%3$s) AS %4$s)", dialect$length, x, rest, dialect$double)
    },
    position = sprintf(
      "CAST(%s - 1 AS %s)", sprintf(dialect$position, x, text(op$symbols)), dialect$double
    ),
    initial = sprintf("NULLIF(SUBSTR(%s, 1, 1), '')", x),
    hash = {
      parts <- sprintf(dialect$hex, sprintf("SUBSTR(MD5(%s), %d, 8)", x, c(1, 9, 17, 25)))
      step <- function(so_far, part) {
        sprintf("((%s * 4294967296 + %s) %% %d)", so_far, part, op$buckets)
      }
      sprintf(dialect$string, Reduce(step, parts, "0"))
    },
    number = number_sql(op, trim_sql(x, dialect), dialect)
  )
}

trim_sql <- function(x, dialect) {
  trimmed <- if (is.na(dialect$trim)) {
    ends <- sprintf("^[%1$s]+|[%1$s]+$", blank_characters)
    sprintf(dialect$replace, x, sql_text(ends, dialect), "''")
  } else {
    sprintf("%s(%s, %s)", dialect$trim, x, sql_text(blank_characters, dialect))
  }
  sprintf("NULLIF(%s, '')", trimmed)
}
