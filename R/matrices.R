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

# The recipe's outputs for a bound `table`, as a dense or sparse matrix.
predict_matrix <- function(recipe, table, as) {
  outputs <- recipe$outputs
  kinds <- c(rev(pluck_kinds(recipe$ops)), recipe$inputs)[outputs]
  column <- outputs[kinds != "number"]
  if (length(column) > 0) {
    stop_prepline("type", column = column, c(
      "A matrix holds only numbers, but {.var {column}} {?is/are} not numeric.",
      i = "Add an encoder, such as {.fn encode_dummy}, or {.fn drop_columns}."
    ))
  }
  if (as == "matrix") {
    check_dense_size(table$n_rows, length(outputs))
  } else {
    rlang::check_installed("Matrix")
  }
  result <- run_ops(table, outputs, if (as == "matrix") run_ops_dense_cpp else run_ops_sparse_cpp)
  report_surprises(recipe$ops, result)
  if (as == "matrix") {
    return(result$columns)
  }
  if (is.null(result$columns)) {
    stop_prepline("limit", "A sparse matrix cannot hold over 2 billion non-zero cells.")
  }
  new_sparse(result$columns, table$n_rows, list(NULL, outputs))
}

# The slots are sound by construction, so the costly check of validity is skipped.
new_sparse <- function(slots, n_rows, dimnames) {
  matrix <- methods::new(methods::getClass("dgCMatrix", where = asNamespace("Matrix")))
  slots <- c(slots, list(Dim = as.integer(c(n_rows, length(slots$p) - 1)), Dimnames = dimnames))
  for (name in names(slots)) methods::slot(matrix, name, check = FALSE) <- slots[[name]]
  matrix
}
