#' Hash levels into a fixed number of columns
#'
#' A level's bucket is the MD5 of its UTF-8 text, as a big-endian number, modulo `buckets`, as in
#' Python's category_encoders. No dictionary is kept, so unseen levels need no rule; different
#' levels may share a bucket. Missing is in no bucket.
#'
#' @inheritParams drop_nzv
#' @param buckets The number of columns, up to 10,000.
#' @param shared Whether all the columns add their hits into one set, `hash_0`, `hash_1` and so on,
#'   or each has its own, `<column>_0` and so on.
#' @return A step for [fit_recipe()]. Its table has a row for each bucket (`level`) of each `column`
#'   that training rows reached, with their `n`.
#' @references Gruzdev, A. (2023). *Preliminary Data Preparation in Python*, volume 2, part 3,
#'   section 16.2.9.
#' @family encoders
#' @examples
#' codes <- data.frame(code = LETTERS[1:6])
#' predict(fit_recipe(~code, codes, encode_hash()), codes)
#' @export
encode_hash <- function(..., buckets = 8, shared = TRUE) {
  check_number(buckets, min = 1, max = most_dummies, whole = TRUE)
  check_flag(shared)
  new_step("encode_hash", rlang::enquos(...), list(buckets = buckets, shared = shared))
}

define_step("encode_hash",
  accepts = category_kinds,
  why = "its levels are too many, or change too often, to list",
  fields = list(column = character(), level = character(), n = double()),
  fit = function(source, columns, options) {
    hashes <- lapply(columns, op_text, "hash", buckets = options$buckets)
    buckets <- sprintf("%.0f", seq_len(options$buckets) - 1)
    hits <- function(columns, stem) {
      lapply(buckets, function(bucket) {
        name <- paste0(stem, "_", bucket)
        if (length(columns) == 1) {
          return(op_indicator(columns, name, bucket))
        }
        is_hit <- function(column) tree_call("coalesce", list(tree_column(column, bucket), 0))
        op_expression(name, tree_call("+", lapply(columns, is_hit)))
      })
    }
    sets <- if (options$shared) list(hits(columns, "hash")) else Map(hits, columns, columns)
    ops <- unlist(unname(sets), recursive = FALSE)
    tables <- Map(level_table, columns, source_levels(source_with_ops(source, hashes), columns))
    list(
      ops = c(hashes, ops), replaced = columns, table = stack_tables(tables),
      indicators = op_outputs(ops),
      summary = noted("hashed", columns, paste("into", count_of(options$buckets, "bucket")))
    )
  },
  plot = function(table, outcome) plot_levels(table, table$n, "Rows in the bucket")
)
