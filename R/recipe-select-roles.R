# recipes' selectors, such as all_numeric_predictors(). They read roles and types that only recipes
# can set up, and without those they select nothing.

# The functions in a selection that may be such selectors, or may call them.
recipes_calls <- function(selection) {
  calls <- unlist(lapply(selection, function(part) calls_in(rlang::quo_squash(part))))
  is_spelled <- any(vapply(calls, function(x) rlang::is_call(x, ns = "recipes"), TRUE))
  if (!is_spelled && !isNamespaceLoaded("recipes")) {
    return(list())
  }
  plain <- c(getNamespaceExports("tidyselect"), names(baseenv()))
  Filter(function(x) !called_name(x) %in% plain, calls)
}

calls_in <- function(x) {
  if (is.call(x) && !rlang::is_call(x, c("where", "all_of", "any_of"))) {
    c(list(x), unlist(lapply(Filter(is.call, as.list(x)[-1]), calls_in)))
  }
}

called_name <- function(call) rlang::call_name(call) %||% ""

# A column's kind does not tell integers from doubles, nor dates from times. A function of the
# user's own may ask that too, but is no reason to want a database's rows.
needs_exact_types <- function(calls, source) {
  names <- vapply(calls, called_name, "")
  exact <- unique(grep("^(has_type|all_(integer|double|date))", names, value = TRUE))
  if (length(exact) > 0 && !in_memory(source)) {
    stop_prepline("selection", c(
      "{.fn {exact}} can select only from a data frame, not in a database.",
      i = "Use {.fn all_numeric} or {.fn all_nominal}, or name the columns."
    ))
  }
  length(exact) > 0 || (in_memory(source) && !all(grepl("^(has|all)_", names)))
}

check_roles <- function(calls, outcome, type) {
  for (call in calls) {
    role <- switch(called_name(call), all_outcomes = "outcome", has_role = as.list(call)[-1])
    if (!all(role %in% c("predictor", if (!is.null(outcome)) "outcome"))) {
      stop_prepline("selection", c(
        "{.fn {type}} cannot select {.code {deparse1(call)}}: no column has that role here.",
        i = "A step knows only the predictors and any outcome. Name the columns instead."
      ))
    }
  }
}

# The names of the selected `columns`, and of the outcome if its role is what selects it.
# `outcome` is a list with an empty column of its name and kind, or is empty.
select_by_role <- function(selection, columns, outcome) {
  select <- function(columns, roles) {
    info <- tibble::tibble(
      variable = names(columns), type = unname(lapply(columns, recipes::.get_data_types)),
      role = roles, source = "original"
    )
    unname(recipes::recipes_eval_select(selection, new_data_frame(columns), info))
  }
  columns <- as.list(columns)
  roles <- rep("predictor", length(columns))
  chosen <- select(columns, roles)
  columns <- c(columns, lapply(outcome, vctrs::vec_init, max(lengths(columns), 0)))
  is_chosen_as <- function(role) any(names(outcome) %in% select(columns, c(roles, role)))
  is_asked <- length(outcome) > 0 && is_chosen_as("outcome") && !is_chosen_as("other")
  c(chosen, if (is_asked) names(outcome))
}
