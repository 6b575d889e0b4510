# The source for a dgCMatrix, which is never made dense. A column is summarised as its stored values
# and one heavy zero.

sparse_source <- function(matrix, weights) {
  if (!rlang::quo_is_null(weights)) stop_dense_only("`weights`")
  n_rows <- nrow(matrix)
  refuse <- function(...) stop_dense_only("A step that needs the outcome or compares columns")
  by_column <- function(summarise) {
    function(source, columns, ...) {
      ops <- prune_ops(source$state$ops, columns)$ops
      stored <- apply_sparse(ops, source$table$sparse, n_rows)[columns]
      lapply(seq_along(stored), function(i) {
        summarise(compact_source(stored[[i]]$x, n_rows), i, ...)
      })
    }
  }
  stacked <- function(summarise) {
    each <- by_column(function(compact, i) summarise(compact, "x"))
    function(source, columns) {
      stack_tables(c(list(summarise(compact_source(0, 1), character())), each(source, columns)))
    }
  }
  prebins <- function(compact, i, probabilities, max_distinct, special, by_outcome, folds) {
    if (by_outcome) refuse()
    memory_prebins(compact, "x", probabilities, max_distinct, special[i], FALSE, NULL)[[1]]
  }
  new_source(
    backend = list(
      moments = stacked(memory_moments), frequencies = stacked(memory_frequencies),
      prebins = by_column(prebins),
      levels = refuse, products = refuse, logistic = refuse, rows = refuse, distinct_rows = refuse,
      with_outcome = identity
    ),
    kinds = rlang::rep_named(matrix_names(matrix), "number"), levels = list(),
    n_rows = n_rows, sparse = stored_values(matrix),
    weights = list(total = as.double(n_rows), is_given = FALSE)
  )
}

compact_source <- function(x, n_rows) {
  memory_source(new_data_frame(list(x = c(x, 0))), c(rep(1, length(x)), n_rows - length(x)))
}

# A fit on a sparse matrix must be one that can also be applied to it.
check_keeps_zeros <- function(source, ops) {
  if (!is.null(source$table$sparse)) apply_sparse(ops, source$table$sparse, source$table$n_rows)
}

# Each column's stored rows `i`, from 0, and values `x`.
stored_values <- function(matrix) {
  column <- factor(rep(seq_len(ncol(matrix)), diff(matrix@p)), seq_len(ncol(matrix)))
  stored <- Map(function(i, x) list(i = i, x = x), split(matrix@i, column), split(matrix@x, column))
  rlang::set_names(stored, matrix_names(matrix))
}

stop_dense_only <- function(what, column = NULL) {
  stop_prepline("sparse", column = column, c(
    "{what} cannot be used on a sparse matrix.",
    i = "Keep zeros as zeros, as {.code scale_columns(method = \"max_abs\")} does,
         or convert it with {.fn as.matrix}."
  ))
}

# Applies operations to the stored values. Each must leave zero as zero.
apply_sparse <- function(ops, stored, n_rows) {
  place <- match(op_outputs(ops), names(stored))
  norms <- NULL
  for (k in seq_along(ops)) {
    op <- ops[[k]]
    if (!is.null(op[["norm"]])) {
      norms <- rlang::set_names(list(sparse_norms(stored[op$input], n_rows, op$norm)), op$output)
      next
    }
    is_own <- !is.na(place[[k]]) && identical(setdiff(op$input, names(norms)), op$output)
    if (is_own) {
      column <- stored[[place[[k]]]]
      inputs <- c(
        rlang::set_names(list(c(0, column$x)), op$output),
        lapply(norms, function(x) c(1, x[column$i + 1]))
      )
      values <- run_ops(bound_table(inputs, length(column$x) + 1, list(op)), op$output)$columns[[1]]
    }
    if (!is_own || !identical(values[[1]] + 0, 0)) {
      stop_dense_only(
        sprintf("Step %d, which would fill in the zeros of `%s`,", op$step %||% 0L, op$input[[1]]),
        op$input[[1]]
      )
    }
    stored[[place[[k]]]]$x <- values[-1]
  }
  stored
}

sparse_norms <- function(stored, n_rows, norm) {
  norms <- double(n_rows)
  for (column in stored) {
    rows <- column$i + 1
    size <- or_else(abs(column$x), 0)
    norms[rows] <- switch(norm,
      l2 = norms[rows] + size^2,
      l1 = norms[rows] + size,
      max = pmax(norms[rows], size)
    )
  }
  if (norm == "l2") sqrt(norms) else norms
}
