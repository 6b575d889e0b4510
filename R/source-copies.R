# Rows that are equal, and whether they are copies of each other or equal by chance.

# The `ordered` and `unordered` hashes of some columns, and with `by_row` the `high` and `low`
# halves of each row's own.
hash_rows <- function(columns, n_rows, by_row = FALSE) {
  run_ops(bound_table(columns, n_rows), as.character(names(columns)), function(...) {
    hash_rows_cpp(..., by_row)
  })
}

# For each column, the chance that two rows have the same value, from a sample of the rows.
collision_rates <- function(columns, n_rows) {
  rows <- unique(ceiling(seeded_uniform_cpp(min(5 * n_rows, 2000), 1) * n_rows))
  pairs <- max(length(rows) * (length(rows) - 1) / 2, 1)
  vapply(columns, function(x) {
    counts <- tabulate(vctrs::vec_group_id(.subset(x, rows)))
    max(sum(counts * (counts - 1) / 2), 0.5) / pairs
  }, 0)
}

# A wide table's rows are told apart by some of its columns as well as by all.
most_compared_columns <- 60

# Like first_copies(), but by hashes, and quick where a few columns tell nearly all rows apart.
first_equal_rows <- function(columns, n_rows) {
  first_of <- function(columns, n_rows) {
    first_copies(hash_rows(columns, n_rows, TRUE)[c("high", "low")], n_rows)
  }
  rates <- if (n_rows >= 10000) collision_rates(utils::head(columns, most_compared_columns), n_rows)
  size <- match(TRUE, n_rows * cumprod(sort(as.double(rates))) < 0.01)
  if (is.na(size)) {
    return(first_of(columns, n_rows))
  }
  anchors <- hash_rows(columns[order(rates)[seq_len(size)]], n_rows, TRUE)["high"]
  alike <- first_copies(anchors, n_rows)
  rows <- which(tabulate(alike, n_rows)[alike] > 1)
  replace(seq_len(n_rows), rows, rows[first_of(as.list(take_rows(columns, rows)), length(rows))])
}

# The columns that can be hashed, but for the outcome and the weights.
content_columns <- function(source) {
  design <- source$design
  readable <- names(which(source$table$kinds != "other"))
  setdiff(readable, c(design$outcome$column, design$weights$column, design$weights$from))
}

# For each row, the first of those that must share its fold: its copies, whose outcome is its own.
# Where few rows are equal, all of those do, so that a row's contents tell its fold. Where many are
# equal by chance, as in a table of a few categories, that would leave a level in one fold alone.
source_copies <- function(source) {
  table <- source$table
  all <- content_columns(source)
  outcome <- source$state$outcome_values[[1]]
  copies_in <- function(names, most_by_chance) {
    first <- first_equal_rows(table$columns[names], table$n_rows)
    is_few <- mean(first != seq_along(first)) <= most_by_chance
    if (is_few) first else copied_rows(table$columns[names], outcome, first) %||% seq_along(first)
  }
  first <- copies_in(all, most_chance)
  # Copies may have been given identifiers of their own.
  predictors <- intersect(all, source$design$predictors)
  if (length(predictors) %in% c(0, length(all))) first else copies_in(predictors, 0)[first]
}

# Past this chance that a fresh row equals a training row, equality tells nothing about one row.
most_chance <- 0.2

# For each row, the first of its copies; or NULL if the table has none. `first` has its first equal
# row. Equal rows are put down to chance
# if independent columns would often give them, or if their outcomes often differ.
copied_rows <- function(columns, outcome, first) {
  n_rows <- length(first)
  rows <- which(first != seq_len(n_rows))
  if (length(rows) == 0 || length(columns) == 0) {
    return(NULL)
  }
  distinct <- which(first == seq_len(n_rows))
  values <- lapply(take_rows(columns, distinct), function(x) if (is.null(dim(x))) x else distinct)
  chance <- repeat_chances(values)
  if (length(rows) / n_rows < 3 * mean(pmin(chance, 1))) {
    rows <- rows[chance[copy_numbers(first)[rows]] < 0.001]
  }
  if (!is.null(outcome) && length(rows) > 0) {
    class <- first_copies(list(outcome), n_rows)
    by_chance <- sum((tabulate(class) / n_rows)^2)
    if (mean(class[rows] == class[first[rows]]) < (1 + by_chance) / 2) rows <- NULL
  }
  if (length(rows) > 0) replace(seq_len(n_rows), rows, first[rows])
}

# How many times each of some distinct rows would come up again in as many fresh ones.
repeat_chances <- function(columns) {
  size <- max(lengths(columns), 1)
  chance <- size
  for (x in columns) {
    value <- first_copies(list(x), size)
    is_distinct <- size >= 100 && all(value == seq_len(size))
    is_measure <- is_distinct && is.double(x) && !is_key(x[!is.na(x)])
    chance <- chance * if (is_measure) 0 else tabulate(value, size)[value] / size
  }
  rep_len(chance, size)
}
