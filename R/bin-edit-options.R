# An edit becomes options of the bin_woe() step, which is how it survives a refit.

edited_options <- function(step, column, action, value) {
  options <- step$options
  table <- take_rows(step$table, step$table$column == column)
  table <- take_rows(table, !duplicated(table$number))
  levels <- take_rows(step$details$levels, step$details$levels$column == column)
  is_number <- any(!is.na(table$lower))
  set <- function(name, value, columns = step$columns) {
    option <- options[[name]]
    if (!is.list(option)) option <- rlang::rep_named(columns, list(option))
    option[column] <- list(value)
    Filter(Negate(is.null), option)
  }

  if (action == "merge") {
    slots <- step$state[[column]]$slots
    missing <- slots[[length(slots) - !is_number]]
    ordinary <- c(which(table$lower < table$upper), levels$number[!levels$is_special])
    value <- check_merge(value, unique(ordinary), missing, is_number, column)
    if (missing %in% value && !missing %in% ordinary) {
      value <- setdiff(value, missing)
      first <- value[[1]]
      inside <- if (!is_number) {
        levels$level[match(first, levels$number)]
      } else if (first == 1) {
        -Inf
      } else {
        table$upper[[first]]
      }
      options$missing_as <- set("missing_as", inside)
    }
  }
  if (is_number) {
    numbers <- unique(step$table$column[!is.na(step$table$lower)])
    options$cuts <- set("cuts", edited_cuts(table, action, value, column), numbers)
    # Missing values are tied to their bin's upper end, so they follow it.
    anchor <- if (is.list(options$missing_as)) options$missing_as[[column]]
    if (action == "move" && isTRUE(all.equal(anchor, value[[1]], tolerance = 1e-14))) {
      options$missing_as[[column]] <- value[[2]]
    }
  } else {
    was_searched <- is.null(options$groups[[column]]) || column %in% options$searched_groups
    others <- setdiff(options$searched_groups, column)
    options$searched_groups <- c(others, if (was_searched && action != "groups") column)
    levels <- take_rows(levels, !levels$is_special)
    options$groups <- set("groups", edited_groups(levels, action, value, column))
  }
  # The shape that the search chose is the one that an edit should keep.
  found <- step$details$columns$shape[step$columns == column]
  asked <- (if (is.list(options$shape)) options$shape[[column]] else options$shape) %||% "auto"
  if (asked == "auto" && found %in% bin_shapes) options$shape <- set("shape", found)
  options
}

stop_edit <- function(column, problem, env = parent.frame()) {
  problem <- cli::format_inline(problem, .envir = env)
  stop_prepline(
    "edit", c("The bins of {.var {column}} cannot be edited so.", i = "{problem}"), column = column
  )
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
