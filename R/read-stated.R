# Columns whose type the user has stated, or a fit has remembered.

stated_types <- c(
  text = "text", factor = "text", number = "number", integer = "number", logical = "logical",
  date = "date", time = "date"
)

type_spellings <- function(types) {
  if (length(types) == 0) {
    return(list())
  }
  if (!rlang::is_dictionaryish(types)) {
    stop_argument("types", "named by column, as in c(id = \"text\")", types)
  }
  lapply(types, function(type) {
    check_choice(type, names(stated_types), "types")
    list(type = stated_types[[type]])
  })
}

# parse_columns(), for columns that the file may have typed already. One whose type is not that of
# its spelling is read again from its text.
parse_cells <- function(columns, options, mark = NULL) {
  spellings <- options$spellings[intersect(names(options$spellings), names(columns))]
  for (name in names(spellings)) {
    x <- columns[[name]]
    type <- spellings[[name]]$type
    if (is.character(x) || has_type(column_kinds_cpp(list(x)), type)) next
    columns[[name]] <- cell_text(x)
    if (type == "number" && is.logical(x)) columns[[name]] <- as.integer(x)
  }
  parse_columns(columns, options$decimal, options$dates, mark, spellings)
}

has_type <- function(kind, type) {
  switch(type,
    text = kind %in% c("text", "factor", "ordered"),
    date = kind == "time",
    kind == type
  )
}

# Text that parses back to the values.
cell_text <- function(x) {
  text <- if (inherits(x, "POSIXct")) {
    seconds <- round(as.double(x))
    format(.POSIXct(seconds, "UTC"), if (any(seconds %% 86400 != 0, na.rm = TRUE)) "%F %T" else "%F")
  } else if (rlang::is_bare_double(x)) {
    ifelse(x == round(x) & abs(x) <= 2^53, sprintf("%.0f", x), exact_numbers(x))
  } else {
    x
  }
  replace(as.character(text), is.na(x), NA)
}

# A spelling gives a number or a time, which `types` may narrow further.
finish_types <- function(columns, types) {
  check_has_columns(names(columns), names(types), "path")
  columns[names(types)] <- Map(finish_type, columns[names(types)], types, names(types))
  columns
}

finish_type <- function(x, type, column) {
  is_misfit <- switch(type,
    integer = x != round(x) | abs(x) >= 2^31,
    date = inherits(x, "POSIXct") & as.double(x) %% 86400 != 0,
    FALSE
  )
  if (any(is_misfit, na.rm = TRUE)) {
    stop_prepline("type", column = column, c(
      "Column {.var {column}} holds {.val {cell_text(x[which.max(is_misfit)])}},
       which is no {type}.",
      i = "Correct the value, or give the column another type in {.arg types}."
    ))
  }
  switch(type,
    text = as.character(x),
    factor = if (is.factor(x)) x else factor(x, sort_bytes(unique(x[!is.na(x)]))),
    number = as.double(x),
    integer = as.integer(x),
    date = if (inherits(x, "POSIXct")) .Date(as.double(x) / 86400) else x,
    time = if (inherits(x, "Date")) .POSIXct(86400 * as.double(x), "UTC") else x,
    x
  )
}
