# Columns whose type the user has stated, or a fit has remembered.

stated_types <- list(
  text = list(type = "text"), factor = list(type = "text"), logical = list(type = "logical"),
  number = list(type = "number"), integer = list(type = "number"),
  date = list(type = "date", has_time = FALSE), time = list(type = "date", has_time = TRUE)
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
    stated_types[[type]]
  })
}

parse_cells <- function(columns, options, mark = NULL) {
  parse_columns(columns, options$decimal, options$dates, mark, options$spellings, options$wanted)
}

# The names of the columns, of some `kinds`, whose spelling asks for another type.
retyped_columns <- function(kinds, spellings) {
  stated <- intersect(names(kinds), names(spellings))
  Filter(function(name) !has_type(kinds[[name]], spellings[[name]]$type), stated)
}

has_type <- function(kind, type) {
  switch(type,
    text = kind %in% c("text", "factor", "ordered"),
    date = kind == "time",
    kind == type
  )
}

# A spelling gives a number or a time, which `types` may narrow further.
finish_types <- function(columns, types) {
  check_has_columns(names(columns), names(types), "path")
  columns[names(types)] <- Map(finish_type, columns[names(types)], types, names(types))
  columns
}

finish_type <- function(x, type, column) {
  misfits <- if (type == "integer") which(x != round(x) | abs(x) >= 2^31)
  if (length(misfits) > 0) {
    stop_prepline("type", column = column, c(
      "Column {.var {column}} has {exact_numbers(x[[misfits[[1]]]])} in row
       {format_count(misfits[[1]])}, which is not an integer.",
      i = "Correct the value, or give the column another type in {.arg types}."
    ))
  }
  switch(type,
    text = as.character(x),
    factor = if (is.factor(x)) x else factor(x, sort_bytes(unique(x[!is.na(x)]))),
    number = as.double(x),
    integer = as.integer(x),
    date = if (inherits(x, "POSIXct")) as.Date(as.POSIXlt(x)) else x,
    time = if (inherits(x, "Date")) .POSIXct(86400 * as.double(x), "UTC") else x,
    x
  )
}
