# The columns that a step takes, and the names to store so that a refit takes the same ones.
# Columns that a filter dropped can still be named, and are passed over, so that a plan does not
# break on a sample where one more column happens to go.
select_columns <- function(step, method, source) {
  kinds <- source$kinds
  if (!is.null(method[["reads"]])) {
    return(list(columns = unique(as.character(method[["reads"]](step$options)))))
  }
  accepts <- method$accepts(step$options)
  if (is.null(step$selection)) {
    offered <- c(live_columns(source), if (isTRUE(method$takes_times)) source$times)
    columns <- intersect(
      names(kinds)[kinds %in% (method$suits %||% method$accepts)(step$options)], offered
    )
    columns <- setdiff(columns, unlist(source[method$skips]))
    if (has_trait(step, "cross_fitted") && !all(columns %in% source$derived)) {
      columns <- setdiff(columns, source$derived)
    }
    if (identical(method$reads_outcome, "by default") && !is.null(source$outcome)) {
      columns <- source$outcome$column
    }
    selection <- NULL
  } else {
    selection <- step$selection
    outcome <- named_outcome(selection, source$outcome, method, step$type)
    if (!is.character(selection)) {
      step$selection <- selection[!names_column(selection, outcome)]
      selection <- c(run_selection(step, source), outcome)
    }
    columns <- setdiff(intersect(selection, names(kinds)), source$dropped)
    check_kinds(kinds[columns], accepts, step$type)
    columns <- c(columns, outcome)
  }
  if (has_trait(step, "cross_fitted")) check_not_derived(columns, source, step$type)
  list(columns = columns, selection = selection)
}

# Which parts of a selection are just that column's name.
names_column <- function(selection, column) {
  vapply(selection, function(part) {
    if (rlang::is_quosure(part)) part <- rlang::quo_get_expr(part)
    (is.symbol(part) || rlang::is_string(part)) && identical(as.character(part), column)
  }, TRUE)
}

# The outcome's name if the selection has it by itself; no helper or pattern ever selects it.
named_outcome <- function(selection, outcome, method, type) {
  is_taken <- isTRUE(method$takes_outcome) || !is.null(method$reads_outcome)
  if (!is_taken || !any(names_column(selection, outcome$column))) {
    return(NULL)
  }
  if (isTRUE(method$takes_outcome) && !identical(outcome$type, "numeric")) {
    stop_prepline("outcome", column = outcome$column, c(
      "{.fn {type}} can change only a numeric outcome, which {.var {outcome$column}} is not.",
      i = "Leave it out of the step."
    ))
  }
  outcome$column
}

run_selection <- function(step, source) {
  # Only its own name selects a carried column.
  spelled <- unlist(
    lapply(step$selection, function(part) c(all.vars(part), literal_names(rlang::quo_squash(part))))
  )
  names <- setdiff(names(source$kinds), setdiff(source$carried, spelled))
  columns <- if (any(vapply(step$selection, reads_values, TRUE))) {
    source_rows(source, names)
  } else {
    Map(kind_prototype, source$kinds[names], levels_of(source, names))
  }
  selection <- rlang::expr(c(!!!step$selection))
  rlang::try_fetch(
    names(tidyselect::eval_select(selection, columns, allow_rename = FALSE, error_call = NULL)),
    error = function(error) {
      stop_prepline("selection", parent = error, column = if (is.character(error$i)) error$i, c(
        "{.fn {step$type}} cannot select its columns.",
        i = "A step takes predictors, as the formula and the earlier steps leave them."
      ))
    }
  )
}

# where(is.numeric) needs only the type, while where(anyNA) needs the rows.
reads_values <- function(expression) {
  if (rlang::is_quosure(expression)) expression <- rlang::quo_get_expr(expression)
  if (!is.call(expression)) {
    return(FALSE)
  }
  if (rlang::is_call(expression, "where", n = 1)) {
    types <- c("is.numeric", "is.character", "is.factor", "is.ordered", "is.logical")
    return(!rlang::is_symbol(expression[[2]], types))
  }
  any(vapply(as.list(expression)[-1], reads_values, TRUE))
}

kind_prototype <- function(kind, levels) {
  switch(kind,
    number = double(),
    text = character(),
    logical = logical(),
    factor = ,
    ordered = factor(character(), levels, ordered = kind == "ordered"),
    time = .Date(double()),
    list()
  )
}

check_kinds <- function(kinds, accepts, type) {
  wrong <- kinds[!kinds %in% accepts]
  if (length(wrong) == 0) {
    return(invisible())
  }
  column <- names(wrong)
  taker <- if (endsWith(type, "=")) type else paste0(type, "()")
  fix <- if (!"number" %in% accepts) {
    "convert it with {.code clean_types(to = \"factor\")}"
  } else if (is_category(wrong[[1]])) {
    "encode it first, for example with {.fn encode_dummy}"
  } else {
    "convert it with {.fn as.numeric}"
  }
  stop_prepline("type", column = column, c(
    "{.code {taker}} cannot take column {.var {column[[1]]}},
     which is {describe_kind(wrong[[1]])}.",
    i = paste0("Leave it out of the step, or ", fix, "."),
    i = if (length(column) > 1) "Nor can it take {.var {column[-1]}}."
  ))
}

check_not_derived <- function(columns, source, type) {
  column <- intersect(columns, source$derived)
  if (length(column) > 0) {
    stop_prepline("leak", column = column, c(
      "{.fn {type}} cannot take {.var {column}}: an earlier step made
       {cli::qty(column)}{?it/them} from the outcome, so every fold has already seen it.",
      i = "Put {.fn {type}} before that step, or give the two steps different columns."
    ))
  }
}
