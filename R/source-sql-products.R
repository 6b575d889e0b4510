# Cross-products in SQL. Every pair is an aggregate, and a query holds as many as databases allow.

most_aggregates <- 900

# The sums of `weight` times each pair of `terms`, as a matrix, and of the `extra` fields.
fetch_products <- function(source, rows, weight, terms, extra = character()) {
  size <- length(terms)
  pairs <- which(lower.tri(diag(size), diag = TRUE), arr.ind = TRUE)
  fields <- c(sprintf("%s * %s", weight[pairs[, 1]], terms[pairs[, 2]]), extra)
  fields <- rlang::set_names(sprintf("SUM(%s)", fields), paste0("p", seq_along(fields)))
  batches <- unname(split(fields, (seq_along(fields) - 1) %/% most_aggregates))
  found <- lapply(batches, fetch_grouped, database = source$table$database, from = rows)
  sums <- or_else(as.double(unlist(found)), 0)
  products <- matrix(0, size, size)
  products[pairs] <- products[pairs[, 2:1, drop = FALSE]] <- sums[seq_len(nrow(pairs))]
  list(products = products, extra = sums[-seq_len(nrow(pairs))])
}

sql_products <- function(source, columns, terms, complete_rows) {
  parts <- source_query(source, columns)
  query <- parts$query
  number <- function(x) sql_number(x, query$dialect)
  is_finite <- sprintf("ABS(%s) < %s", parts$values, query$dialect$infinity)
  nodes <- mapply(function(j, power, center) {
    gap <- sprintf("(%s - %s)", parts$values[[j]], number(center))
    value <- c(number(1), gap, paste(gap, "*", gap))[[power + 1]]
    add_node(query, case_when(is_finite[[j]], value, number(0)), parts$values[[j]], once = TRUE)
  }, terms$column, terms$power, terms$center)
  if (complete_rows) {
    w <- parts$shared[["w"]]
    gaps <- balanced_sql(sprintf("CASE WHEN %s THEN 0 ELSE 1 END", is_finite), "+")
    if_complete <- case_when(paste(gaps, "= 0"), w, "0")
    parts$shared[["w"]] <- add_node(query, if_complete, c(w, parts$values))
  }
  aliases <- paste0("x", seq_along(nodes))
  rows <- counted_rows(parts, nodes, aliases)
  found <- fetch_products(source, rows, paste("w *", aliases), aliases)
  structure(found$products, precision = 1e-12)
}

sql_logistic <- function(source, columns, coefficients, thinning) {
  if (thinning > 1) {
    from <- source$table$database$from
    size <- source$table$n_rows %/% thinning
    source$table$database$from <- sprintf("(SELECT * FROM %s AS t LIMIT %.0f)", from, size)
  }
  parts <- source_query(source, columns, by_outcome = TRUE)
  query <- parts$query
  derive <- function(template, ...) add_node(query, sprintf(template, ...), c(...), once = TRUE)
  one <- add_node(query, sql_number(1, query$dialect))
  x <- c(one, vapply(parts$values, derive, "", template = "%s"))
  link <- add_node(query, op_sql(op_linear(x, "", coefficients), x, query$dialect), x, once = TRUE)
  sign <- derive("(2 * %s - 3)", parts$shared[["y"]])
  w <- parts$shared[["w"]]
  # The odds against what was observed.
  against <- derive(
    "EXP(CASE WHEN %1$s > 300 THEN 300 WHEN %1$s < -300 THEN -300 ELSE %1$s END)",
    derive("(0 - %s * %s)", sign, link)
  )
  information <- derive("%1$s * %2$s / (1 + %2$s) / (1 + %2$s)", w, against)
  residual <- derive("%1$s * %2$s * %3$s / (1 + %3$s)", w, sign, against)
  deviance <- derive(paste("2 * %s *", sprintf(query$dialect$log, "1 + %s")), w, against)
  weighted <- vapply(x, function(node) derive("%s * %s", information, node), "")

  aliases <- paste0("x", seq_along(x))
  weights <- paste0("w", aliases)
  rows <- counted_rows(parts, c(x, weighted, residual, deviance), c(aliases, weights, "e", "d"))
  found <- fetch_products(source, rows, weights, aliases, c("d", paste("e *", aliases)))
  list(deviance = found$extra[[1]], gradient = found$extra[-1], information = found$products)
}
