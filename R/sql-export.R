#' Turn a fit into SQL
#'
#' Gives one `SELECT` that computes in a database what `predict()` does in R. It is always the full
#' fit, never out-of-fold codes. `NULL`, `NaN`, unseen levels and values exactly on a cut behave as
#' in R; names and levels stay text whatever they contain; and numbers keep every digit. A factor
#' comes back as text.
#'
#' A recipe gives its predictors and then `keep`. A scorecard gives `keep`, each column's points as
#' `<column>_points`, the `score`, the `probability`, and `reason_1`, `reason_2` and so on. A
#' calibrator gives `keep` and the `probability`, or a `probability_<class>` for each class.
#'
#' Lags and windows read only the table that the SQL runs on, which must hold the history they need.
#'
#' Result names must differ in more than letter case, except in PostgreSQL, where they must fit 63
#' bytes. A column can have up to 100,000 levels. Text columns must compare case-sensitively, as
#' they do by default. In SQLite, probabilities need its maths functions.
#'
#' @eval support_section()
#' @param x A fitted recipe, scorecard or calibrator.
#' @param table The table's name; `c(schema, name)` for one in a schema; or a query in [I()].
#' @param dialect `"duckdb"`, `"postgres"`, `"sqlite"` or `"spark"`.
#' @param keep Names of further columns to pass through, such as the key.
#' @param n_reasons How many reasons a scorecard gives.
#' @param score The column that a calibrator reads, or one for each class. By default `"score"`, or
#'   the classes' names.
#' @param tables For [add_aggregates()] or [add_joined()], the outside table's name in the database,
#'   in the forms that `table` takes; or a list of them, named by their steps.
#' @return A string.
#' @family ways to ship a fit
#' @examples
#' rec <- fit_recipe(am ~ wt + hp, mtcars, bin_woe(wt), scale_columns(hp))
#' cat(as_sql(rec, "cars", dialect = "postgres", keep = "id"))
#' @export
as_sql <- function(x, table, dialect, keep = NULL, n_reasons = 3, score = NULL, tables = NULL) {
  check_fit(x)
  dialect <- sql_dialect(if (!missing(dialect)) dialect)
  if (missing(table) || !is_names(table) || length(table) == 0) {
    stop_argument("table", "a table's name", if (!missing(table)) table)
  }
  if (!is.null(keep) && !is_names(keep)) stop_argument("keep", "names of columns", keep)
  check_number(n_reasons, min = 0, max = 100, whole = TRUE)
  from <- table_sql(table, dialect)
  if (is_calibrator(x)) {
    return(calibrator_sql(x, from, dialect, unique(keep), score))
  }
  query <- new_query(from, dialect, c(recipe_of(x)$inputs, recipe_of(x)[["outcome_input"]]))
  query <- with_sql_tables(query, recipe_of(x), tables)
  if (is_card(x)) {
    card_sql(x, query, c("terms", "points", "prob", "reasons"), unique(keep), n_reasons)
  } else {
    recipe_sql(x, query, extra_columns(x, keep, keep))
  }
}

table_sql <- function(table, dialect) {
  if (inherits(table, "AsIs")) {
    paste0("(\n", paste(table, collapse = "\n"), "\n)")
  } else {
    paste(dialect$name(table), collapse = ".")
  }
}

recipe_sql <- function(recipe, query, extra, fold_nodes = list()) {
  check_expressible(recipe$ops, recipe$steps, query$dialect)
  outcome <- intersect(recipe$outcome$column, extra)
  changed <- character()
  if (length(outcome) > 0 && length(recipe$outcome_ops) > 0) {
    query$kinds[[outcome]] <- "number"
    add_ops(query, recipe$outcome_ops)
    changed <- query$current[outcome]
    query$current <- character()
  }
  add_ops(query, recipe$ops, fold_nodes)
  query$current[names(changed)] <- changed
  kinds <- c(
    rlang::rep_named(names(changed) %||% character(), "number"), rev(pluck_kinds(recipe$ops))
  )
  columns <- c(recipe$outputs, extra)
  select_named(query, mapply(function(column, kind) {
    if (is.na(kind)) {
      return(raw_node(query, column))
    }
    node <- column_nodes(query, column)
    if (kind == "logical") add_node(query, paste(node, "= 'TRUE'"), node) else node
  }, columns, kinds[columns]))
}

card_sql <- function(card, query, types, keep, n_reasons, fold_nodes = list()) {
  recipe <- card$recipe
  check_expressible(recipe$ops, recipe$steps, query$dialect)
  # Each part bins the raw columns afresh, which costs less than decoding one set of bins.
  run <- function(ops, columns) {
    query$current <- character()
    add_ops(query, ops, fold_nodes)
    column_nodes(query, columns)
  }
  columns <- recipe$outputs
  score <- run(score_ops(card), result_name(card))
  parts <- list(
    terms = rlang::set_names(column_nodes(query, columns), sprintf("%s_points", columns)),
    points = c(score = score),
    prob = c(probability = run(probability_ops(card), result_name(card))),
    reasons = reason_nodes(
      query, run(card_ops(card, reason_ranks(card)), columns), columns, n_reasons
    )
  )
  select_named(query, c(kept_nodes(query, keep), unlist(unname(parts[types]))))
}

kept_nodes <- function(query, keep) {
  vapply(rlang::set_names(keep %||% character()), raw_node, "", query = query)
}

# A number for each row of the card that is larger the better a reason it is, and whose remainder
# tells its column. It is 0 for a row that costs nothing.
reason_ranks <- function(card) {
  size <- length(card$slots)
  column <- match(card$table$column, card$recipe$outputs)
  lost <- best_points(card)[column] - card$table$points
  ifelse(lost > 0, match(lost, sort(unique(lost))) * size + size - column, 0)
}

reason_nodes <- function(query, ranks, columns, n_reasons) {
  dialect <- query$dialect
  ranks <- vapply(ranks, function(rank) {
    add_node(query, sprintf("CAST(%s AS BIGINT)", rank), rank, once = TRUE)
  }, "")
  remainders <- rev(seq_along(columns) - 1L)
  top <- NULL
  reasons <- character()
  for (k in seq_len(n_reasons)) {
    left <- if (k == 1) {
      ranks
    } else {
      sprintf(
        "CASE WHEN %s < %s THEN %s ELSE 0 END", ranks, top, ranks
      )
    }
    top <- add_node(query, extreme_sql(c(left, "0"), "pmax", dialect), c(ranks, top), once = TRUE)
    name <- case_when(
      sprintf("%s > 0 AND %s %% %d = %d", top, top, length(columns), remainders),
      sql_text(columns, dialect), sprintf(dialect$string, "NULL")
    )
    reasons[[paste0("reason_", k)]] <- add_node(query, name, top)
  }
  reasons
}

select_named <- function(query, nodes) {
  names <- names(nodes)
  if (length(nodes) == 0) {
    stop_prepline("empty", c("The result would have no columns.", i = "Name one in {.arg keep}."))
  }
  is_postgres <- query$dialect$id == "postgres"
  column <- names[if (is_postgres) nchar(enc2utf8(names), "bytes") > 63 else FALSE]
  if (length(column) > 0) {
    stop_prepline("names", column = column, c(
      "PostgreSQL would cut {.var {column}} short at 63 bytes.",
      i = "Shorten the column's name, or the level that it is named after."
    ))
  }
  folded <- if (is_postgres) names else tolower(names)
  column <- names[folded %in% folded[duplicated(folded)]]
  if (length(column) > 0) {
    stop_prepline("names", column = column, c(
      "The database cannot tell the result's columns {.var {column}} apart.",
      i = "Rename one of them, or merge levels that differ only in letter case."
    ))
  }
  render_query(query, nodes, query$dialect$name(names))
}
