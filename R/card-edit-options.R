# An edit becomes options of the bin_woe() step, which is how it survives a refit.

edited_options <- function(step, column, action, value) {
  table <- take_rows(step$table, step$table$column == column)
  table <- take_rows(table, !duplicated(table$number))
  levels <- step$details$levels
  levels <- take_rows(levels, levels$column == column & !levels$is_special)
  is_number <- any(!is.na(table$lower))
  if (action == "merge") {
    bin_rows <- step$state[[column]]$bin_rows
    missing <- bin_rows[[length(bin_rows) - !is_number]]
    ordinary <- unique(c(which(table$lower < table$upper), levels$number))
    bins <- check_merge(value, ordinary, missing, is_number, column)
    value <- intersect(bins, ordinary)
    if (length(value) < length(bins)) {
      first_levels <- levels$level[match(table$number, levels$number)]
      inside <- if (is_number) c(-Inf, table$upper[-1]) else first_levels
      step <- with_option(step, "missing_as", column, inside[[value[[1]]]])
    }
  }
  step <- if (is_number) {
    with_cuts(step, column, edited_cuts(table, action, value, column), if (action == "move") value)
  } else {
    with_groups(step, column, edited_groups(levels, action, value, column), action == "groups")
  }
  step$options$kept_codes[[column]] <- step$state[[column]]$codes
  with_found_shape(step, column)$options
}

# Sets an option for one column. One value for all first becomes a list for the `columns` it suits.
with_option <- function(step, name, column, value, columns = step$columns) {
  option <- step$options[[name]]
  if (any(names(option) %in% step$columns) && !is.list(option)) {
    option <- split(unname(option), names(option))
  }
  if (!is.list(option)) option <- rlang::rep_named(columns, list(option))
  option[column] <- list(value)
  step$options[[name]] <- Filter(Negate(is.null), option)
  step
}

with_cuts <- function(step, column, cuts, move) {
  numbers <- unique(step$table$column[!is.na(step$table$lower)])
  # Missing values are tied to their bin's upper end, so they follow it.
  anchor <- as.list(step$options$missing_as)[[column]]
  if (!is.null(move) && isTRUE(all.equal(anchor, move[[1]], tolerance = 1e-14))) {
    step <- with_option(step, "missing_as", column, move[[2]])
  }
  with_option(step, "cuts", column, cuts, numbers)
}

# Groups that still descend from the search keep the shrinkage that it used.
with_groups <- function(step, column, groups, is_fresh) {
  searched <- step$options$searched_groups
  was_searched <- is.null(step$options$groups[[column]]) || column %in% searched
  is_searched <- was_searched && !is_fresh
  step$options$searched_groups <- c(setdiff(searched, column), if (is_searched) column)
  with_option(step, "groups", column, groups)
}

# The shape that the search chose is the one that an edit should keep.
with_found_shape <- function(step, column) {
  shape <- step$options$shape
  asked <- (if (is.list(shape)) shape[[column]] else shape) %||% "auto"
  found <- step$details$columns$shape[step$columns == column]
  if (asked == "auto" && found %in% bin_shapes) with_option(step, "shape", column, found) else step
}

stop_edit <- function(column, problem, env = parent.frame()) {
  problem <- cli::format_inline(problem, .envir = env)
  message <- c("The bins of {.var {column}} cannot be edited so.", i = "{problem}")
  stop_prepline("edit", message, column = column)
}

check_merge <- function(bins, ordinary, missing, is_number, column) {
  allowed <- sort(c(ordinary, setdiff(missing[!is.na(missing)], ordinary)))
  if (!is.numeric(bins) || length(unique(bins)) < 2 || !all(bins %in% allowed)) {
    stop_edit(column, "{.arg merge} takes two or more of the bin numbers {allowed}.")
  }
  bins <- sort(unique(bins))
  if (is_number && any(diff(intersect(bins, ordinary)) != 1)) {
    stop_edit(column, "Only neighbouring intervals can merge.")
  }
  bins
}

edited_cuts <- function(table, action, value, column) {
  cuts <- table$upper[which(table$lower < table$upper & table$upper < Inf)]
  if (action == "groups") {
    stop_edit(column, "It is numeric, so give {.arg cuts}, not {.arg groups}.")
  }
  check_cuts(value, action)
  if (action == "move") {
    # A cut is named as its label shows it.
    from <- match(format_number(value[1]), format_number(cuts))
    if (length(value) != 2 || is.na(from)) {
      stop_edit(column, "{.arg move} takes one of its cuts ({cuts}) and the new place.")
    }
    return(replace(cuts, from, value[[2]]))
  }
  switch(action,
    cuts = value,
    split = c(cuts, value),
    merge = cuts[!seq_along(cuts) %in% utils::head(value, -1)]
  )
}

edited_groups <- function(levels, action, value, column) {
  if (action %in% c("cuts", "move")) {
    stop_edit(column, "It is categorical, so give {.arg groups}, {.arg merge} or {.arg split}.")
  }
  if (action == "groups") check_groups(list(groups = value))
  strangers <- if (action != "merge") setdiff(unlist(value), levels$level)
  if (length(strangers) > 0) stop_edit(column, "It has no ordinary level {.val {strangers}}.")
  number <- levels$number
  if (action == "merge") number[number %in% value] <- value[[1]]
  if (action == "split") number[levels$level %in% value] <- max(number) + 1
  if (action == "groups") value else unname(split(levels$level, number))
}
