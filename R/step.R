# A step is its options and a selection of columns. What it does is in a list named
# `<type>_method`, beside its function:
#
#   inherits       the name of a list `<name>_family`, which supplies the fields that it lacks
#   reads          function(options), which names the columns of a step that takes no selection
#   accepts        function(options), which gives the kinds of column that it takes
#   suits          likewise, the kinds that it takes when given no columns, if those are fewer
#   skips          which of the source's lists of columns it leaves alone unless they are named
#   needs_outcome  whether it learns from the outcome
#   derives        whether its results carry the outcome's information
#   cross_fitted   whether it works fold by fold, and so would be fooled by derived columns
#                  (those three may be functions of the options)
#   takes_outcome  whether it may be given a numeric outcome, which needs an inverse
#   reads_outcome  "if named" or "by default", if it can make features of the outcome
#   keys           function(options), which names the columns that only tell rows' series and times.
#                  They are `carried`: steps can name them, but they are not predictors
#   takes_times    whether, given no columns, it takes such times too
#   needs_rows     whether it cannot be fitted in a database
#   why            its reason to act on a column, for tidy(detail = "columns")
#   fields         function(), which gives the empty columns of its table
#   fit            function(source, columns, options). It returns NULL if there is nothing to do, or
#                  a `table`, a `summary` from noted(), and any of `ops`, `folds`, `details`
#                  (further tables), `state` (what only the package needs later), and the names of
#                  columns that are `dropped`, `replaced`, `indicators`, `derived` from the outcome,
#                  `retired` from being predictors, or `hidden` steps on the way
#   plot           function(table, outcome), which returns a ggplot
#
# A fit holds no code, so a `model` that a step is given serves only this fit.
new_step <- function(type, selection, options, model = NULL) {
  named <- setdiff(names(selection), "")
  if (length(named) > 0) {
    stop_prepline("argument", c(
      "{.fn {type}} has no {cli::qty(named)}option{?s} {.arg {named}}.",
      i = "Its options are {.arg {setdiff(names(formals(get(type))), '...')}}."
    ))
  }
  selection <- if (length(selection) > 0) unname(selection)
  step <- list(type = type, selection = selection, options = options)
  step$model <- model
  structure(step, class = "prepline_step")
}

step_method <- function(type) {
  method <- if (rlang::is_string(type)) topenv()[[paste0(type, "_method")]]
  if (!is.list(method)) stop_damaged("it has a step that this version of prepline does not know")
  if (is.null(method$inherits)) method else c(method, get(paste0(method$inherits, "_family")))
}

has_trait <- function(step, trait) {
  value <- step_method(step$type)[[trait]]
  isTRUE(if (is.function(value)) value(step$options) else value)
}

#' @export
print.prepline_step <- function(x, ...) {
  columns <- if (is.character(x$selection)) x$selection else lapply(x$selection, rlang::as_label)
  arguments <- c(unlist(columns), format_options(x$options))
  writeLines(paste0("<prepline step> ", x$type, "(", toString(arguments), ")"))
  invisible(x)
}

format_options <- function(options) {
  options <- Filter(Negate(is.null), options)
  values <- vapply(options, function(option) {
    if (inherits(option, "prepline_name")) {
      return(option$name)
    }
    shorten(deparse1(option, control = "niceNames"), 40)
  }, "")
  sprintf("%s = %s", names(options), values)
}

# Steps and lists of steps as one list.
flatten_steps <- function(steps) {
  flat <- list()
  for (i in seq_along(steps)) {
    step <- steps[[i]]
    if (inherits(step, "prepline_step")) {
      flat <- c(flat, steps[i])
    } else if (is.null(step) || rlang::is_bare_list(step)) {
      flat <- c(flat, flatten_steps(step))
    } else {
      name <- rlang::names2(steps)[[i]]
      arg <- if (nzchar(name)) name else paste0("..", i)
      stop_argument(arg, "a step, such as `bin_woe()` with its brackets, or a list of steps", step)
    }
  }
  flat
}

# An option that is one value for every column, or a list that names columns, as a list with an
# entry for each of `columns`.
option_by_column <- function(option, source, columns, arg = rlang::caller_arg(option)) {
  if (!is.list(option)) {
    return(rep(list(option), length(columns)))
  }
  column <- setdiff(names(option), c(columns, source$dropped, source$protected))
  if (length(column) > 0) {
    stop_prepline("absent", column = column, c(
      "{.arg {arg}} names {.var {column}}, which the step does not take.",
      i = "Check the spelling, and the step's selection of columns."
    ))
  }
  unname(option[match(columns, names(option))])
}

check_by_column <- function(option, check, arg = rlang::caller_arg(option)) {
  if (is.list(option) && length(option) > 0 && !rlang::is_dictionaryish(option)) {
    stop_argument(arg, "one value for all columns, or a list that names each column once", option)
  }
  values <- if (is.list(option)) option else list(option)
  for (value in values) if (!is.null(value)) check(value, arg)
}

# A step's result from a fit for each column, which holds its `table` and an `op` or several `ops`.
gather_fits <- function(fits, summary, ...) {
  ops <- lapply(unname(fits), function(fit) fit[["ops"]] %||% Filter(length, list(fit[["op"]])))
  tables <- lapply(fits, `[[`, "table")
  list(ops = unlist(ops, recursive = FALSE), table = stack_tables(tables), summary = summary, ...)
}

# A step's line of text, which carries a note for each column that it changed.
noted <- function(verb, columns, notes, most = 4) {
  notes <- rep_len(notes, length(columns))
  line <- if (length(columns) > 0) {
    paste(verb, list_columns(columns, notes, most))
  } else {
    "changed nothing"
  }
  structure(line, notes = new_table(column = columns, action = paste0(verb, ": ", notes)))
}

# A name for an intermediate column that no column of the table has.
hidden_name <- function(name, source) {
  unused_label(paste0(".", name), c(source$all_columns, names(source$kinds)))
}
