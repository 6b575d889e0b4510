# Matrices in and out.

most_dense_cells <- 2e9

is_sparse <- function(data) inherits(data, "dgCMatrix")

matrix_names <- function(x) colnames(x) %||% paste0("V", seq_len(ncol(x)))

matrix_table <- function(x) {
  columns <- lapply(seq_len(ncol(x)), function(j) unname(x[, j]))
  list2DF(rlang::set_names(columns, matrix_names(x)), nrow(x))
}

check_dense_size <- function(n_rows, n_columns) {
  if (as.double(n_rows) * n_columns > most_dense_cells) {
    stop_prepline("limit", c(
      "The result would have {format_count(n_rows)} rows by {format_count(n_columns)} new columns,
       past the limit of 2 billion cells.",
      i = "Use {.code as = \"sparse\"}, or predict on a part of the rows at a time."
    ))
  }
}

# The slots are sound by construction, so the costly check of validity is skipped.
new_sparse <- function(slots, n_rows, dimnames) {
  matrix <- methods::new(methods::getClass("dgCMatrix", where = asNamespace("Matrix")))
  slots <- c(slots, list(Dim = as.integer(c(n_rows, length(slots$p) - 1)), Dimnames = dimnames))
  for (name in names(slots)) methods::slot(matrix, name, check = FALSE) <- slots[[name]]
  matrix
}

# Whether scores come as a column for each class.
is_by_class <- function(score) NCOL(score) > 1

# tidymodels names a class's column `.pred_<class>`.
score_matrix <- function(score, arg) {
  if (is.data.frame(score)) score <- as.matrix(list2DF(narrowed(as_columns(score))))
  if (!is.numeric(score) && length(score) > 0) stop_argument(arg, "numbers in every column", score)
  storage.mode(score) <- "double"
  if (!is.null(colnames(score))) colnames(score) <- sub("^[.]pred_", "", colnames(score))
  check_distinct_names(colnames(score), arg)
  score
}
