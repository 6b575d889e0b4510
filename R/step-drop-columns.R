#' Drop useless columns
#'
#' * `drop_columns()` drops the columns that you select, such as those not known at the time of
#'   prediction. With none, it drops those that no model can take: dates, lists and matrices.
#' * `drop_missing()` drops columns that are nearly all missing.
#' * `drop_identifiers()` drops columns that only label the rows: categories in which nearly every
#'   row has its own level, and counters such as 1, 2, 3. Other numbers stay, even if they all
#'   differ, and so do the columns that [encode_dates()] made. With under 20 rows it drops nothing.
#' * `drop_duplicates()` drops each column that equals an earlier one in every row. Two missing
#'   values count as equal.
#'
#' @inheritParams drop_nzv
#' @param threshold A column is dropped if more than this share of it is missing.
#' @param enough A column with at least this many non-missing values is kept, whatever share is
#'   missing.
#' @return A step for [fit_recipe()]. Its table has a row for each `column`, with `dropped` and the
#'   `reason`.
#' @references Gruzdev, A. (2023). *Preliminary Data Preparation in Python*, volume 2, part 3,
#'   section 6.
#' @family filters
#' @examples
#' cars <- transform(mtcars, id = 1:32, mass = wt, notes = NA)
#' fit_recipe(mpg ~ ., cars, drop_missing(), drop_identifiers(), drop_duplicates())
#' @export
drop_columns <- function(...) {
  new_step("drop_columns", rlang::enquos(...), list(is_chosen = ...length() > 0))
}

define_step("drop_columns",
  accepts = c("number", "time", "other", category_kinds),
  suits = function(options) c(if (!isTRUE(options$keeps_times)) "time", "other"),
  fields = filter_fields(),
  fit = function(source, columns, options) {
    reason <- if (options$is_chosen) "selected" else "neither a number nor a category"
    filter_result(columns, rep(reason, length(columns)))
  },
  plot = plot_verdicts
)

#' @rdname drop_columns
#' @export
drop_missing <- function(..., threshold = 0.9, enough = Inf) {
  check_number(threshold, min = 0, max = 1)
  check_number(enough, min = 1, infinite = TRUE)
  new_step("drop_missing", rlang::enquos(...), list(threshold = threshold, enough = enough))
}

define_step("drop_missing",
  accepts = c("number", category_kinds),
  fields = filter_fields(missing = double()),
  fit = function(source, columns, options) {
    share <- source_missing(source, columns) / source_weight(source)
    present <- round((1 - share) * source_effective_size(source), 6)
    is_over <- share > options$threshold * (1 + 1e-12) & present < (options$enough %||% Inf)
    reason <- ifelse(is_over, paste(format_percent(share), "missing"), NA)
    filter_result(columns, reason, missing = share)
  },
  plot = function(table, outcome) plot_filter(table, table$missing, "Share missing")
)

#' @rdname drop_columns
#' @export
drop_identifiers <- function(...) new_step("drop_identifiers", rlang::enquos(...), list())

define_step("drop_identifiers",
  accepts = c("number", "text", "factor"),
  fields = filter_fields(distinct = double()),
  fit = function(source, columns, options) {
    # An identifier is distinct by row, whatever the rows weigh.
    source <- source_unweighted(source)
    kinds <- source_kinds(source, columns)
    counts <- source_frequencies(source, columns)
    distinct <- counts$distinct
    # So many rows have a value at least. That is all of them if none repeats, and otherwise it
    # clears most columns.
    observed <- distinct + pmax(counts$first - 1, 0)
    doubtful <- which(kinds != "number" & counts$first > 1 & distinct >= 0.95 * observed)
    observed[doubtful] <- source$table$n_rows - source_missing(source, columns[doubtful])
    ends <- matrix(NA_real_, 2, length(columns))
    unsure <- which(kinds == "number" & distinct == observed)
    ends[, unsure] <- vapply(finite_prebins(source, columns[unsure]), prebin_range, double(2))
    is_id <- is_identifier(kinds, distinct, observed, ends[1, ], ends[2, ])
    # The ages of a daily series count the rows too, but they carry its trend.
    dated <- Filter(function(step) step$type == "encode_dates", source$state$steps)
    is_id[columns %in% unlist(lapply(dated, function(step) step$table$output))] <- FALSE
    filter_result(columns, ifelse(is_id, "an identifier", NA), distinct = distinct)
  },
  plot = function(table, outcome) plot_filter(table, table$distinct, "Distinct values")
)

# A sample of a counter still fills at least half of its range. A short run that starts high is more
# likely years or ages.
is_identifier <- function(kinds, distinct, observed, low, high) {
  is_counter <- distinct == round(observed) & low == round(low) & high == round(high) &
    high - low + 1 >= distinct & high - low < 2 * distinct & (low <= 5 | distinct >= 200)
  is_label <- kinds %in% c("text", "factor") & distinct >= 0.95 * observed
  (observed >= 20 & (is_label | (kinds == "number" & is_counter))) %in% TRUE
}

#' @rdname drop_columns
#' @export
drop_duplicates <- function(...) new_step("drop_duplicates", rlang::enquos(...), list())

define_step("drop_duplicates",
  accepts = c("number", category_kinds),
  fields = filter_fields(),
  fit = function(source, columns, options) {
    is_number <- source_kinds(source, columns) == "number"
    signature <- character(length(columns))
    moments <- source_moments(source, columns[is_number])
    signature[is_number] <- sprintf("%.9g %.9g", moments$mean, moments$squares)
    signature[!is_number] <- vapply(source_levels(source, columns[!is_number]), function(summary) {
      rlang::hash(list(summary$levels, signif(summary$sums, 9)))
    }, "")
    # Rare flags share their moments by the hundred, which would take as many rounds.
    alike <- which(is_number & vctrs::vec_duplicate_detect(signature) & in_memory(source))
    # A few at a time, since earlier steps may have to compute them.
    for (at in split(alike, seq_along(alike) %/% 50)) {
      signature[at] <- vapply(source_rows(source, columns[at]), values_hash, "", source)
    }
    copied <- find_copies(source, columns, signature)
    filter_result(columns, ifelse(is.na(copied), NA, paste("a copy of", copied)))
  },
  plot = plot_verdicts
)

# Of the rows that have weight. Adding 0 makes one of the two zeros.
values_hash <- function(x, source) {
  x <- as.double(x)[(source$design$weights$values %||% 1) > 0]
  rlang::hash(replace(x + 0, is.na(x), NA))
}

# For each column, the earlier one that it equals, or NA. Only columns with the same signature are
# compared, each round with the first of them that is left.
find_copies <- function(source, columns, signature) {
  copied <- rep(NA_character_, length(columns))
  left <- seq_along(columns)
  while (anyDuplicated(signature[left])) {
    first <- left[match(signature[left], signature[left])]
    tested <- left[first != left]
    first <- first[first != left]
    is_same <- are_equal(source, columns[tested], columns[first])
    copied[tested[is_same]] <- columns[first[is_same]]
    left <- tested[!is_same]
  }
  copied
}

are_equal <- function(source, columns, others) {
  is_number <- source_kinds(source, columns) == "number"
  ops <- Map(function(column, other, is_number) {
    differs <- quote(coalesce(a != b, is.na(a) != is.na(b)))
    tree <- as_tree(differs, a = column, b = other)
    if (is_number) list(op_expression(column, tree)) else ops_join(c(column, other), column)
  }, columns, others, is_number)
  compared <- source_with_ops(source, unlist(unname(ops), recursive = FALSE))
  is_same <- logical(length(columns))
  is_same[is_number] <- source_moments(compared, columns[is_number])$mean == 0
  is_same[!is_number] <- vapply(source_levels(compared, columns[!is_number]), function(summary) {
    all(stringi::stri_detect_regex(summary$levels, "(?s)\\A(.*)\\x1f\\1\\z"))
  }, TRUE)
  is_same
}
