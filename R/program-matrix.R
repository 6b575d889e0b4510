# A program's outputs as a dense or sparse matrix, for a bound `table`.
predict_matrix <- function(program, table, as) {
  outputs <- unname(program$outputs)
  column <- outputs[output_kinds(program) != "number"]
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
  report_surprises(table, result)
  if (as == "matrix") {
    return(result$columns)
  }
  if (is.null(result$columns)) {
    stop_prepline("limit", "A sparse matrix cannot hold over 2 billion non-zero cells.")
  }
  new_sparse(result$columns, table$n_rows, list(NULL, outputs))
}

# The same for a sparse matrix, which is never made dense.
predict_sparse <- function(program, matrix) {
  stored <- stored_values(matrix)
  check_has_columns(names(stored), names(program$inputs), "newdata")
  for (column in names(which(program$inputs != "number"))) {
    stop_changed_type(column, "number", program$inputs[[column]])
  }
  stored <- apply_sparse(program$ops, stored, nrow(matrix))[program$outputs]
  field <- function(name) lapply(unname(stored), `[[`, name)
  slots <- list(
    i = as.integer(unlist(field("i"))), p = cumsum(c(0L, lengths(field("i")))),
    x = as.double(unlist(field("x")))
  )
  new_sparse(slots, nrow(matrix), list(rownames(matrix), names(program$outputs)))
}
