# An edit becomes options of the bin_woe() step, which is how it survives a refit.

edited_options <- function(step, column, action, value) {
  bins <- column_bins(step, column)
  if (action == "merge") value <- check_merge(value, bins, column)
  if (action == "special") check_set_apart(value, bins, column)
  placement <- current_placement(step, column, bins)
  if (bins$is_number) {
    cuts <- edited_cuts(bins, action, value, column)
    numbers <- unique(step$table$column[!is.na(step$table$lower)])
    step <- with_option(step, "cuts", column, cuts, numbers)
    placement <- placed_numbers(placement, action, value, bins)
  } else {
    placement <- placed_levels(placement, action, value, bins)
    levels <- take_rows(bins$levels, !bins$levels$level %in% placement$special)
    groups <- edited_groups(levels, action, value, column)
    step <- with_groups(step, column, groups, action == "groups")
  }
  if (action == "special" && anyNA(value)) placement$missing_as <- NULL
  step$options$placements[column] <- list(placement)
  step$options$kept_codes[[column]] <- step$state[[column]]$codes
  with_found_shape(step, column)$options
}

# A column's `table` and `levels`; the numbers of its `ordinary` bins and of the one for `missing`,
# which may lie past the table's end; and the bin of each of its operation's values, as `rows`.
column_bins <- function(step, column) {
  table <- take_rows(step$table, step$table$column == column)
  table <- take_rows(table, !duplicated(table$number))
  levels <- take_rows(step$details$levels, step$details$levels$column == column)
  is_number <- any(!is.na(table$lower))
  rows <- step$state[[column]]$bin_rows
  list(
    table = table, levels = levels, is_number = is_number, rows = rows,
    ordinary = unique(c(which(table$lower < table$upper), levels$number[!levels$is_special])),
    missing = or_else(rows[[length(rows) - !is_number]], nrow(table) + 1)
  )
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

# The numbers of the bins to merge, which may be given by label.
check_merge <- function(merge, bins, column) {
  labels <- bins$table$bin
  if (bins$missing > length(labels)) labels <- c(labels, missing_label(labels))
  numbers <- if (is.atomic(merge)) {
    match(merge, if (is.numeric(merge)) seq_along(labels) else labels)
  }
  if (length(unique(numbers)) < 2 || anyNA(numbers)) {
    stop_edit(column, "{.arg merge} takes two or more of the bin numbers up to {length(labels)}, or
                       of the labels {.val {labels}}.")
  }
  numbers <- sort(unique(numbers))
  if (bins$is_number && any(diff(intersect(numbers, bins$ordinary)) != 1)) {
    stop_edit(column, "Only neighbouring intervals can merge.")
  }
  numbers
}

check_set_apart <- function(special, bins, column) {
  values <- special[!is.na(special)]
  suits <- if (bins$is_number) {
    is.numeric(values) && all(is.finite(values))
  } else {
    is.character(values) && all(values %in% bins$levels$level)
  }
  if (length(special) == 0 || (length(values) > 0 && !suits)) {
    what <- if (bins$is_number) "finite numbers" else "its levels, as strings"
    stop_edit(column, "{.arg special} takes {what}, or NA; not {.val {special}}.")
  }
}

edited_cuts <- function(bins, action, value, column) {
  table <- bins$table
  cuts <- table$upper[which(table$lower < table$upper & table$upper < Inf)]
  if (action %in% c("fix", "points", "special")) {
    return(cuts)
  }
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
    merge = cuts[!seq_along(cuts) %in% utils::head(intersect(value, bins$ordinary), -1)]
  )
}

edited_groups <- function(levels, action, value, column) {
  if (action %in% c("cuts", "move")) {
    stop_edit(column, "It is categorical, so give {.arg groups}, {.arg merge} or {.arg split}.")
  }
  if (action == "groups") check_groups(list(groups = value))
  strangers <- if (action %in% c("groups", "split")) setdiff(unlist(value), levels$level)
  if (length(strangers) > 0) stop_edit(column, "It has no ordinary level {.val {strangers}}.")
  number <- levels$number
  if (action == "merge") number[number %in% value] <- value[[1]]
  if (action == "split") number[levels$level %in% value] <- max(number) + 1
  if (action == "groups") value else unname(split(levels$level, number))
}
