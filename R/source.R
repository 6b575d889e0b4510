# A source is the training table as the steps so far have left it. Steps ask it for summaries, for
# all their columns at once, and so work alike on a data frame and in a database. It has three
# parts.
#
# `table` is where the rows are, and never changes:
#   backend     the functions that compute summaries
#   kinds       the kind of every column
#   n_rows, cache
#   columns, database or sparse
#               the rows themselves, in the form that the backend reads
#
# `design` is what the user said about the study:
#   outcome     see describe_outcome()
#   weights     their `total`; whether they were given; any `values`, `column` and `scale`; and the
#               columns that they came `from`, or that are marked as weights. For sampling weights,
#               `is_sampling` and their `effective` size
#   group, time the columns that every step's folds must respect, or NULL
#   predictors  the columns that the formula names
#   inputs      those, and the keys that steps name
#   times       the keys that are times
#   spelled, outcome_keys
#               see R/recipe-keys.R
#   protected   predictors that no filter may drop
#   needs_fold_codes
#               TRUE if training codes must be stored by fold, and cannot differ row by row
#
# `state` is what the steps have done so far:
#   steps, ops  the fitted steps, and their operations; `outcome_ops` are those on the outcome
#   kinds       the kind of each column that a step can name, in order, dropped ones included
#   levels      each factor's own order of levels
#   keys        the columns among them that only identify rows or give their time
#   dropped, derived, indicators
#               those that were filtered out, made from the outcome, or made as dummies
#   idle        "<step> <column>" where a step's operations change no training row of the column
#   earlier_cuts
#               by column, those of a fit that is being edited; see cuts_after()
#   outcome_values
#               each row's class or centred outcome, in memory
new_source <- function(backend, kinds, levels, n_rows, weights, ...) {
  cache <- new.env(parent = emptyenv())
  list(
    table = list(backend = backend, kinds = kinds, n_rows = n_rows, cache = cache, ...),
    design = list(weights = weights),
    state = list(steps = list(), ops = list(), kinds = kinds, levels = levels)
  )
}

#' What a step can ask about the training table
#'
#' You need these only to write a step of your own; see [define_step()]. A step's `fit` function
#' gets a `source`, which stands for the training table as the earlier steps left it, in memory or
#' in a database. The functions below summarise it, using the rows' weights. A "weight" in their
#' results is a sum of the rows' weights, or without weights a count of rows. Ask for all the
#' columns in one call, since each call reads through the table.
#'
#' * `source_kinds()` gives each column's kind: `"number"`, `"text"`, `"factor"`, `"ordered"`,
#'   `"logical"`, `"time"` or `"other"`. `source_weight()` gives the rows' total weight.
#' * `source_outcome()` gives `NULL`, or a list with the outcome's `column` and `type`: `"binary"`,
#'   `"multiclass"` or `"numeric"`. The list also has the `classes`, with the event last, or for a
#'   numeric outcome its `center`.
#' * `source_moments()` gives a row for each numeric column: the weight `n`, the `mean`, and the sum
#'   of `squares` about the mean, of its finite values; and the weights of the `missing` and the
#'   `infinite` ones. `squares` is 0 if the values agree to 14 digits, and so differ only by
#'   rounding.
#' * `source_quantiles()` gives a matrix with a row for each probability and a column for each
#'   numeric column: the quantiles of its finite values, as in [quantile()].
#' * `source_frequencies()` gives a row for each column: the number of `distinct` values, and the
#'   weights of the `first` and `second` commonest.
#' * `source_correlations()` gives the matrix of Pearson correlations, each over the rows where both
#'   numbers are finite. It is `NA` where that is undefined, or rests on a handful of rows.
#' * `source_levels()` gives a list with an entry for each category: its `levels`, sorted by their
#'   bytes, and a matrix `sums` with a row for each and a last one for missing.
#' * `source_histograms()` gives a list with such a matrix for each numeric column, with a row for
#'   each interval between its `cuts`, then each `special` value, then missing.
#' * `source_with_ops()` gives the source with further [operations], to summarise their results.
#'
#' `sums` has one column, the weight. With `by_outcome` it leaves out rows that have no outcome, and
#' has a column for each class; for a numeric outcome `y` it has three: the weight, and the weighted
#' sums of `y - center` and of `(y - center)^2`.
#'
#' @param source What [fit_recipe()] passes to the step's `fit` function.
#' @param columns Names of columns. `source_kinds()` gives them all by default.
#' @param by_outcome Whether to sum by the outcome. The step must declare `needs_outcome`.
#' @param folds Used by the package's own steps that work fold by fold. The columns of `sums` then
#'   repeat for each fold.
#' @param ops A list of [operations].
#' @return As listed above.
#' @family ways to write a step
#' @name summaries
#' @examples
#' define_step("show_means", fit = function(source, columns, options) {
#'   list(table = data.frame(column = columns, mean = source_moments(source, columns)$mean))
#' })
#' tidy(fit_recipe(~., cars, new_step("show_means")), 1)
#' @export
source_kinds <- function(source, columns) source$state$kinds[columns]

#' @rdname summaries
#' @export
source_outcome <- function(source) source$design$outcome

#' @rdname summaries
#' @export
source_weight <- function(source) source$design$weights$total

#' @rdname summaries
#' @export
source_levels <- function(source, columns, by_outcome = FALSE, folds = NULL) {
  if (length(columns) == 0) {
    return(list())
  }
  if (by_outcome && is.null(source$design$outcome$type)) {
    stop_prepline("outcome", "A step that sums by the outcome must declare {.arg needs_outcome}.")
  }
  summaries <- source$table$backend$levels(source, columns, by_outcome, folds)
  column <- columns[lengths(lapply(summaries, function(x) invalid_texts(x$levels))) > 0]
  if (length(column) > 0) {
    stop_prepline("encoding", column = column[[1]], c(
      "Column {.var {column[[1]]}} holds text that is not valid UTF-8.",
      i = "Read the file with its real encoding, or convert the column with {.fn iconv}."
    ))
  }
  summaries
}

#' @rdname summaries
#' @export
source_moments <- function(source, columns) {
  moments <- source$table$backend$moments(source, columns)
  moments$squares[is_rounding(sqrt(abs(moments$squares) / moments$n), moments$mean)] <- 0
  moments
}

#' @rdname summaries
#' @export
source_frequencies <- function(source, columns) source$table$backend$frequencies(source, columns)

#' @rdname summaries
#' @export
source_with_ops <- function(source, ops) {
  source$state$ops <- c(source$state$ops, ops)
  source
}

# The same, for summaries that must know the kinds of the new columns, or of the further `numbers`.
source_with_columns <- function(source, ops, numbers = character()) {
  source$state$kinds[op_outputs(ops)] <- op_kinds(ops)
  source$state$kinds[numbers] <- "number"
  source_with_ops(source, ops)
}

# Pre-bins are the narrow, ordered ranges of a number from which quantiles and bins are found. For
# each column this gives their least and greatest values (`lower`, `upper`) and their `sums`; and
# `apart`, with a row for each of its sorted `special` values and a last one for missing. Each value
# is a pre-bin if there are at most `max_distinct`. Otherwise the least value that reaches each of
# the ascending `probabilities` is one, and so is each stretch between those.
source_prebins <- function(source, columns, probabilities = double(), max_distinct = 0,
                         special = rep(list(double()), length(columns)),
                         by_outcome = FALSE, folds = NULL) {
  if (length(columns) == 0) {
    return(list())
  }
  # As in op_cut(), a special value is also known in single precision.
  sets <- vctrs::vec_group_id(special)
  matches <- lapply(special[!duplicated(sets)], special_matches_cpp)[sets]
  found <- source$table$backend$prebins(
    source, columns, probabilities, max_distinct, lapply(matches, `[[`, "values"), by_outcome, folds
  )
  for (i in which(lengths(lapply(matches, `[[`, "of")) > lengths(special))) {
    rows <- c(matches[[i]]$of, length(special[[i]]) + 1L)
    found[[i]]$apart <- sum_by_group(found[[i]]$apart, rows)
  }
  for (i in which(columns %in% names(source$state$earlier_cuts))) {
    found[[i]]$earlier_cuts <- source$state$earlier_cuts[[columns[[i]]]]
  }
  found
}

# The weighted sums of the products of every two `terms`. A term is `(x - center)^power` for a
# `column`, given by position, and 0 where x is not finite. The attribute `precision` bounds the
# relative rounding error.
source_products <- function(source, columns, terms, complete_rows = FALSE) {
  source$table$backend$products(source, columns, terms, complete_rows)
}

# The source in memory, of whose rows source_products() reads only about one in `thinning`.
source_thinned <- function(source, thinning) {
  source$table$thinning <- thinning
  source
}

# A logistic model's `deviance`, `gradient` and `information` at some coefficients, the intercept
# first. With a `thinning` of k, about one row in k is read.
source_logistic <- function(source, columns, coefficients, thinning = 1) {
  source$table$backend$logistic(source, columns, coefficients, thinning)
}

# Whether a column of the table holds only whole numbers that a double holds exactly.
source_is_key <- function(source, column) source$table$backend$is_key(source, column)

# The distinct rows of some columns in ascending order, missing last, and a last column of their
# weights. Past `most` rows, only that many are read. With `folds`, the fold is one more column.
source_distinct_rows <- function(source, columns, most = Inf, folds = NULL) {
  rows <- source$table$backend$distinct_rows(source, columns, most, folds)
  size <- length(rows) - 1
  plain <- function(x) {
    if (is.double(x)) replace(x, nan_rows_cpp(x), NA) else enc2utf8(as.character(x))
  }
  rows <- lapply(rows, plain)
  first <- first_copies(rows[seq_len(size)], length(rows[[1]]))
  weights <- sum_by_group(cbind(rows[[size + 1]]), copy_numbers(first))
  rows <- c(take_rows(rows[seq_len(size)], which(first == seq_along(first))), list(c(weights)))
  names(rows) <- paste0("v", seq_along(rows))
  take_rows(rows, do.call(order, c(rows, method = "radix")))
}

# A column's distinct values in each group, where the text `key` is never missing. Gives the sorted
# `keys`, and ascending `rows`: the position of the `group`, the value `x`, any `fold`, and the
# weight `n`. A category's values are positions among its sorted `levels`.
# If only `means` are wanted, a group's numbers may come as one row with their mean.
source_grouped_rows <- function(source, key, column, folds = NULL, means = FALSE) {
  grouped_rows <- source$table$backend[["grouped_rows"]]
  if (is.null(grouped_rows)) {
    return(group_distinct_rows(source, key, column, folds))
  }
  grouped_rows(source, key, column, folds, means && is.null(folds))
}

group_distinct_rows <- function(source, key, column, folds) {
  rows <- source_distinct_rows(source, c(key, column), folds = folds)
  keys <- unique(rows[[1]])
  levels <- if (is.character(rows[[2]])) sort_bytes(unique(rows[[2]]))
  list(keys = keys, levels = levels, rows = new_table(
    group = match(rows[[1]], keys),
    x = if (is.null(levels)) rows[[2]] else as.double(match(rows[[2]], levels)),
    fold = if (!is.null(folds)) rows[[3]], n = rows[[length(rows)]]
  ))
}

# For each column, the first row that has each level of its summary, and then missing.
source_first_rows <- function(source, columns, summaries) {
  if (in_database(source)) {
    stop_argument("order", "another order in a database, whose rows have none", "appearance")
  }
  first_rows <- function(x, summary) match(c(summary$levels, NA), as.character(x))
  Map(first_rows, source_rows(source, columns), summaries)
}

in_database <- function(source) !is.null(source$table$database)

# Whether the source can compute these operations; a database may lack the means.
source_can_run <- function(source, ops) {
  dialect <- source$table$database$dialect
  is.null(dialect) || length(unlist(lapply(ops, ask_op, "sql_obstacle", dialect))) == 0
}

in_memory <- function(source) !is.null(source$table$columns)

# The source with the table's own columns, as they were before any step.
source_as_stored <- function(source) {
  source$state[c("ops", "kinds")] <- list(list(), source$table$kinds)
  source
}

source_unweighted <- function(source) {
  source$design$weights <- list(total = source$table$n_rows, is_given = FALSE, is_sampling = FALSE)
  source
}

# The source with each weight squared, for the variances of weighted sums.
source_squared_weights <- function(source) {
  weights <- source$design$weights
  if (!is.null(weights$values)) weights$values <- weights$values^2
  weights$total <- weights$total^2 / source_effective_size(source)
  source$design$weights <- c(weights, power = 2)
  source
}

# How many unweighted rows hold as much information as the source does.
source_effective_size <- function(source) source$design$weights$effective %||% source_weight(source)

# The columns themselves, for selections that look at values.
source_rows <- function(source, columns) source$table$backend$rows(source, columns)

# Lets the source prepare for summaries by the outcome that it now describes.
source_with_outcome <- function(source) source$table$backend$with_outcome(source)

# Each column's own order of levels, or NULL.
levels_of <- function(source, columns) {
  unname(source$state$levels[match(columns, names(source$state$levels))])
}

# The predictors as they now stand.
live_columns <- function(source) {
  columns <- names(source$state$kinds)
  columns[!columns %in% c(source$state$dropped, source$state$keys)]
}

# Names for new columns, with a number after any that is taken in some letter case.
unused_names <- function(names, source) {
  taken <- c(names(source$state$kinds), source$design$outcome$column)
  distinct_in_any_case(c(taken, names))[length(taken) + seq_along(names)]
}

# A name for an intermediate column that no column of the table has.
hidden_name <- function(name, source) {
  unused_label(paste0(".", name), c(names(source$table$kinds), names(source$state$kinds)))
}
