# A column whose values repeat, each with one outcome, is the key of a group that nobody declared.
# Folds part its rows, so whatever learns from it reads the outcome from the group's other rows.

# The predictors that the user spelled out, in the formula or in a step, and so means.
spelled_columns <- function(formula, steps, columns) {
  in_steps <- lapply(steps, function(step) {
    parts <- lapply(step$selection, function(part) {
      if (is.character(part)) part else c(all.vars(part), literal_names(rlang::quo_squash(part)))
    })
    c(parts, Filter(is.character, resolve_options(step$options, columns)))
  })
  in_formula <- expand_terms(rlang::f_rhs(formula), character(), columns)
  c(in_formula, unlist(in_steps, use.names = FALSE))
}

# `needed` has the `ops` and `inputs` of the recipe's outputs. A model learns from all of them, and
# its task has found the `outcome_keys` once for all its folds.
check_outcome_keys <- function(source, needed) {
  design <- source$design
  keys <- design[["outcome_keys"]]
  if (is.null(keys)) {
    derived <- intersect(source$state$derived, op_outputs(needed$ops))
    read <- if (length(derived) > 0) prune_ops(needed$ops, derived)$inputs
    # In a database each column costs a scan, so only the cross-fitted ones are looked at.
    if (in_database(source)) {
      crossed <- Filter(function(op) is_cross_fitted(list(op)), needed$ops)
      read <- intersect(read, prune_ops(needed$ops, op_outputs(crossed))$inputs)
    }
    keys <- outcome_keys(source, intersect(design$predictors, read))
  }
  keys <- intersect(keys, needed$inputs)
  column <- setdiff(keys, design$spelled)
  if (length(column) > 0) {
    column <- column[[1]]
    stop_prepline("key", column = column, c(
      "{.var {column}} looks like a key: its values repeat, each with one outcome, so a fit would
       learn the outcome by heart.",
      i = "Give the column that says which rows belong together as {.arg group}, or take
           {.var {column}} out of the formula.",
      i = "If new rows will have the same values and it is meant, name it in the formula."
    ))
  }
  inform_of_keys(keys)
}

inform_of_keys <- function(column) {
  if (length(column) > 0) {
    inform_prepline("key", column = column, c(
      "Each value of {.var {column}} has one outcome, so the fit holds only for known values.",
      i = "If new rows will have other values, give the key as {.arg group}."
    ))
  }
}

# Which of some columns are such keys. A sample of the rows clears nearly all.
outcome_keys <- function(source, columns) {
  design <- source$design
  table <- source$table
  columns <- setdiff(columns[table$kinds[columns] %in% c("number", category_kinds)], design$group)
  if (is.null(design$outcome$type) || length(columns) == 0) {
    return(character())
  }
  if (!in_memory(source)) {
    return(if (in_database(source)) lazy_outcome_keys(source, columns) else character())
  }
  y <- table$columns[[design$outcome$column]]
  counted <- function(rows) rows[!is.na(y[rows]) & (design$weights$values[rows] %||% 1) > 0]
  # Pairs of a group's rows grow with the square of the sample.
  size <- max(20000, ceiling(100 * sqrt(table$n_rows)))
  all <- seq_len(table$n_rows)
  some <- counted(if (size < length(all)) drawn_rows(size, length(all)) else all)
  suspects <- Filter(may_be_key, table$columns[columns])
  suspects <- suspects[repeats_agree(lapply(suspects, comparable), y, some)]
  suspects <- Filter(function(x) tells_outcome(x[some], y[some]), suspects)
  if (length(suspects) == 0) {
    return(character())
  }
  # Rows that share a fold in any case count as one.
  unit <- if (is.null(design$group)) source_copies(source) else table$columns[[design$group]]
  rows <- counted(all)
  as.character(names(Filter(function(x) {
    rows <- rows[vctrs::vec_unique_loc(new_data_frame(list(x = x[rows], unit = unit[rows])))]
    mean(
      duplicated(comparable(x[rows]), incomparables = NA)
    ) >= 0.1 && tells_outcome(x[rows], y[rows])
  }, suspects)))
}

# The same for the categories of a lazy table, from the counts of each level's outcomes.
lazy_outcome_keys <- function(source, columns) {
  source <- source_as_stored(source)
  columns <- columns[is_category(source_kinds(source, columns))]
  sizes <- lengths(lapply(source_levels(source, columns), `[[`, "levels"))
  Filter(function(column) {
    pair <- c(column, source$design$outcome$column)
    pairs <- source_distinct_rows(source_unweighted(source), pair, most = 200000)
    pairs <- take_rows(pairs, !is.na(pairs$v2))
    rows <- take_rows(pairs, rep(seq_len(nrow(pairs)), pairs$v3))
    mean(duplicated(rows$v1, incomparables = NA)) >= 0.1 && tells_outcome(rows$v1, rows$v2)
  }, columns[sizes >= fewest_key_values])
}

# The distinct ones, in order. Runs of rows would be quicker to read, but meet too few groups.
drawn_rows <- function(size, n_rows) {
  rows <- sort.int(as.integer(ceiling(seeded_uniform_cpp(size, 1) * n_rows)), method = "radix")
  rows[c(TRUE, rows[-1] != rows[-size])]
}

fewest_key_values <- 30

may_be_key <- function(x) {
  if (is.numeric(x)) {
    first <- as.double(x[seq_len(min(length(x), 100))])
    all(first == round(first), na.rm = TRUE)
  } else {
    is.character(x) || nlevels(x) >= fewest_key_values
  }
}

# For each column, whether many values repeat on some `rows`, and two rows of a value differ in
# their outcome under a tenth as often as two rows of different values do. Each value counts once,
# so that no large one decides.
repeats_agree <- function(columns, y, rows) {
  if (length(columns) == 0) {
    return(logical())
  }
  class <- as.integer(vctrs::vec_group_id(y[rows]))
  order <- order(class, method = "radix")
  found <- class_agreement_cpp(columns, rows[order], class[order], thread_count())
  found <- rows_to_table(found, c("values", "within", "between", "commonest"))
  # With rare events, a value or two can hold them all by chance.
  is_varied <- (1 - found$commonest) * found$values >= 5 - 1e-9
  found$values >= fewest_key_values & is_varied & found$within < 0.1 * found$between
}

tells_outcome <- function(x, y) {
  value <- replace(as.integer(vctrs::vec_group_id(x)), is.na(x), NA)
  sizes <- tabulate(value)
  firsts <- which(sizes[value] > 1 & !duplicated(value))
  repeats_agree(list(value), y, seq_along(y)) && !follows_order(x[firsts], y[firsts]) &&
    !is_occasional_amount(x, sizes)
}

# An amount that most rows lack, such as a capital gain, may tell the outcome wherever it occurs.
is_occasional_amount <- function(x, sizes) is.numeric(x) && max(sizes) > length(x) / 2

# A measure may decide the outcome too, but then neighbouring values have like outcomes.
follows_order <- function(x, y) {
  if (!is.numeric(x) && !is.ordered(x)) x <- suppressWarnings(as.double(as.character(x)))
  if (anyNA(x)) {
    return(FALSE)
  }
  y <- y[order(x)]
  if (is.numeric(y)) {
    return(mean(diff(rank(y))^2) < stats::var(rank(y)))
  }
  class <- as.integer(vctrs::vec_group_id(y))
  mean(diff(class) != 0) < (1 - sum(proportions(tabulate(class))^2)) / 2
}
