# Reading later data as a fit's training data was read.

# Columns of a data frame, as the program takes them.
program_columns <- function(program, data, kinds, arg) {
  conform_columns(data, kinds, arg, parsed_inputs(program), program_levels(program))
}

program_levels <- function(program) {
  function(column) input_levels(program$ops, program$steps, column)
}

# How to read columns of these `kinds` from a file, and any others that are `remembered`.
kind_spellings <- function(kinds, remembered = NULL) {
  types <- c(
    number = "number", time = "date", logical = "logical", text = "text", factor = "text",
    ordered = "text"
  )
  spellings <- lapply(kinds[kinds != "other"], function(kind) list(type = types[[kind]]))
  replace(spellings, names(remembered), remembered)
}

# `data`, which may be a path, with the columns of these `kinds` read as in training. Of the other
# columns, those that a caller will `also` read get any spelling that the program remembers.
program_table <- function(program, data, kinds, also = NULL, levels_of = program_levels(program)) {
  remembered <- program[["spellings"]]
  if (!is.null(remembered)) remembered <- remembered[names(remembered) %in% c(names(kinds), also)]
  if (!rlang::is_string(data)) {
    return(if (is.null(remembered)) data else with_parsed_text(data, remembered))
  }
  # A column with no values is logical only for want of any.
  is_blank <- function(column) !any(c("FALSE", "TRUE") %in% levels_of(column))
  read_as <- replace(kinds, Filter(is_blank, names(which(kinds == "logical"))), "text")
  table <- read_file(data, spellings = kind_spellings(read_as, remembered))$data
  conform_table(table, kinds[is_category(kinds)], levels_of)
}

# Text in a data frame is a number or a date only where the fit knows its spelling.
with_parsed_text <- function(data, spellings) {
  at <- if (is.data.frame(data)) which(names(data) %in% names(spellings))
  at <- at[column_kinds_cpp(as_columns(data, at)) %in% c("text", "factor")]
  if (length(at) == 0) {
    return(data)
  }
  columns <- given_columns(data)
  texts <- lapply(columns[at], function(x) trim_text(as.character(x)))
  columns[at] <- parse_columns(texts, NULL, NULL, NULL, spellings[names(texts)])$columns
  rebuild_table(columns, data)
}

# A list with each step's fresh outside table as a data frame, or NULL.
outside_tables <- function(program, tables) {
  is_single <- is.data.frame(tables) || (rlang::is_string(tables) && is.null(names(tables)))
  by_step <- tables_by_step(program$steps, tables, is_single)
  for (op in if (!is.null(tables)) program$ops) {
    if (op$type == "aggregate" && rlang::is_string(by_step[[op$step]])) {
      by_step[[op$step]] <- read_outside(
        by_step[[op$step]], op$layout, program$inputs[op$input[-1]]
      )
    }
  }
  by_step
}

# `key_kinds` are those of the columns that the table's keys must match.
read_outside <- function(path, layout, key_kinds) {
  kinds <- layout$kinds
  kinds[layout$keys[key_kinds %in% c("text", "factor", "ordered")]] <- "text"
  kinds[layout$time] <- if (layout$is_dated) "time" else "number"
  read_file(path, spellings = kind_spellings(kinds, layout[["spellings"]]))$data
}
