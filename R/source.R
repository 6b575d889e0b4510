# A source is the training table as the steps so far have left it. Steps see its description and
# ask it for summaries, for all their columns at once; they never see its rows.
#
#   backend     the functions that compute the summaries below
#   kinds       the kind of each predictor, in order, those that a filter dropped included
#   levels      each factor's own order of levels
#   dropped, derived, indicators
#               predictors that were filtered out, made from the outcome, or made as dummies
#   carried     the keys and times among `kinds`, which are not predictors
#   protected   predictors that no filter may drop
#   ops         the operations so far
#   folds       for each step so far, how it folded the rows, or NULL
#   outcome     see describe_outcome()
#   n_rows, weight
#
# Summaries use the weights. With `by_outcome` they leave out rows that have no outcome, and their
# `sums` have a column for each class, or for a numeric outcome the weight and the weighted sums of
# the centred outcome and its square; with `folds` those columns repeat for each fold.
new_source <- function(backend, kinds, levels, n_rows, weight, ...) {
  list(
    backend = backend, kinds = kinds, levels = levels, dropped = character(), derived = character(),
    indicators = character(), ops = list(), folds = list(), outcome = NULL,
    n_rows = n_rows, weight = weight, ...
  )
}

# For each column, the `levels` that have weight, sorted by their bytes, and `sums` with a row for
# each and a last one for missing.
source_levels <- function(source, columns, by_outcome = FALSE, folds = NULL) {
  if (length(columns) == 0) {
    return(list())
  }
  summaries <- source$backend$levels(source, columns, by_outcome, folds)
  for (i in seq_along(columns)) {
    if (!all(validUTF8(summaries[[i]]$levels))) {
      stop_prepline("encoding", column = columns[[i]], c(
        "Column {.var {columns[[i]]}} holds text that is not valid UTF-8.",
        i = "Read the file with its real encoding, or convert the column with {.fn iconv}."
      ))
    }
  }
  summaries
}

# For each column, ordered cells with their least and greatest values (`lower`, `upper`) and
# `sums`, and `apart` with a row for each of its sorted `special` values and a last one for missing.
# Each value is a cell if there are at most `max_distinct`. Otherwise the least value that reaches
# each of the ascending `probabilities` is a cell, and so is each stretch between those.
source_cells <- function(source, columns, probabilities = double(), max_distinct = 0,
                         special = rep(list(double()), length(columns)),
                         by_outcome = FALSE, folds = NULL) {
  if (length(columns) == 0) {
    return(list())
  }
  source$backend$cells(source, columns, probabilities, max_distinct, special, by_outcome, folds)
}

# A row a column: `n`, `mean` and `squares` about the mean, of the finite values, then the weights
# of the `missing` and `infinite` ones.
source_moments <- function(source, columns) source$backend$moments(source, columns)

# A row a column: the number of `distinct` values, and the weights of the `first` and `second`
# commonest.
source_frequencies <- function(source, columns) source$backend$frequencies(source, columns)

# The weighted sums of the products of every two `terms`. A term is `(x - center)^power` for a
# `column`, given by position, and 0 where x is not finite. The attribute `precision` bounds the
# relative rounding error.
source_products <- function(source, columns, terms, complete_rows = FALSE) {
  source$backend$products(source, columns, terms, complete_rows)
}

# A logistic model's `deviance`, `gradient` and `information` at some coefficients, the intercept
# first. With a `thinning` of k, about one row in k is read.
source_logistic <- function(source, columns, coefficients, thinning = 1) {
  source$backend$logistic(source, columns, coefficients, thinning)
}

# The source with a fitted recipe's operations, once its columns are found to suit them.
source_applying <- function(source, recipe, tables) source$backend$applying(source, recipe, tables)

# Whether a column of the table holds only whole numbers that a double holds exactly.
source_is_key <- function(source, column) source$backend$is_key(source, column)

in_database <- function(source) !is.null(source$database)

# The distinct rows of some columns in ascending order, missing last, and a last column of their
# weights. Past `most` rows, only that many are read. With `folds`, the fold is one more column.
source_distinct_rows <- function(source, columns, most = Inf, folds = NULL) {
  rows <- source$backend$distinct_rows(source, columns, most, folds)
  size <- length(rows) - 1
  rows <- lapply(
    rows, function(x) if (is.double(x)) replace(x, is.na(x), NA) else enc2utf8(as.character(x))
  )
  first <- first_copies(rows[seq_len(size)], length(rows[[1]]))
  kept <- unique(first)
  weights <- sum_by_group(cbind(rows[[size + 1]]), match(first, kept))
  rows <- c(lapply(rows[seq_len(size)], `[`, kept), list(c(weights)))
  take_rows(
    rlang::set_names(rows, paste0("v", seq_along(rows))),
    do.call(order, c(unname(rows), method = "radix"))
  )
}

# For each column, the first row that has each level of its summary, and then missing.
source_first_rows <- function(source, columns, summaries) {
  if (in_database(source)) {
    stop_argument("order", "another order in a database, whose rows have none", "appearance")
  }
  Map(
    function(x, summary) match(c(summary$levels, NA), as.character(x)),
    source_rows(source, columns), summaries
  )
}

source_unweighted <- function(source) {
  source[c("weights", "weight_scale", "is_weighted", "has_zero_weights")] <- list(
    NULL, NULL, FALSE, FALSE
  )
  source$cache <- new.env(parent = emptyenv())
  source
}

# The columns themselves, for selections that look at values.
source_rows <- function(source, columns) source$backend$rows(source, columns)

# Lets the source prepare for summaries by the outcome that it now describes.
source_with_outcome <- function(source) source$backend$with_outcome(source)

# What a recipe stores to know its training table again; see R/recipe-training.R.
source_fingerprint <- function(source, columns) source$backend$fingerprint(source, columns)

# The source with further operations, to summarise what they would give.
source_with_ops <- function(source, ops) {
  source$ops <- c(source$ops, ops)
  source
}

# The same, for summaries that must know the new columns' kinds.
source_with_columns <- function(source, ops) {
  source$kinds[pluck_all(ops, "output", "")] <- pluck_all(ops, "kind", "")
  source_with_ops(source, ops)
}

# Each column's own order of levels, or NULL.
levels_of <- function(source, columns) unname(source$levels[match(columns, names(source$levels))])
