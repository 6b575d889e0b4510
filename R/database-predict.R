# predict() on a lazy table, which gives a lazy table.

predict_lazily <- function(recipe, newdata, keep, training, history, tables) {
  database <- open_lazy(newdata)
  query <- lazy_query(recipe, database, history, tables)
  fold_nodes <- training_nodes(recipe, query, training)
  extra <- extra_columns(recipe, names(database$kinds), keep)
  lazy_table(database, recipe_sql(recipe, query, extra, fold_nodes))
}

score_lazily <- function(card, newdata, type, keep, n_reasons, training, history, tables) {
  database <- open_lazy(newdata)
  check_has_columns(names(database$kinds), keep, "newdata")
  query <- lazy_query(card$recipe, database, history, tables)
  fold_nodes <- training_nodes(card$recipe, query, training)
  lazy_table(database, card_sql(card, query, type, keep, n_reasons, fold_nodes))
}

lazy_query <- function(recipe, database, history, tables) {
  if (!is.null(history)) stop_argument("history", "rows of the lazy table itself", history)
  with_sql_tables(
    database_query(database, c(recipe$inputs, recipe[["outcome_input"]])), recipe, tables
  )
}

# The node of each step's fold numbers, if these are training rows.
training_nodes <- function(recipe, query, training) {
  if (is.null(recipe$fingerprint) || isFALSE(training)) {
    return(list())
  }
  if (is.null(training)) stop_unknown_training()
  if (!can_fold_any_rows(recipe)) stop_needs_key("encode_target")
  lapply(recipe$steps, function(step) {
    folds <- step$folds
    if (!is.null(folds)) {
      check_has_columns(names(query$kinds), c(folds$column, folds$group), "newdata")
      fold_node(query, folds)
    }
  })
}

lazy_table <- function(database, sql) {
  if (database$dialect$id == "spark") {
    session <- sparklyr::spark_session(database$connection)
    sparklyr::sdf_register(sparklyr::invoke(session, "sql", sql))
  } else {
    dplyr::tbl(database$connection, dbplyr::sql(sql))
  }
}

stop_unknown_training <- function() {
  stop_prepline("training", c(
    "A table in or from a database cannot be recognised as the training table.",
    i = "Set {.code training = TRUE} for the training rows, which need out-of-fold codes, or
         {.code training = FALSE} for other rows."
  ))
}

stop_needs_key <- function(type) {
  stop_prepline("folds", c(
    "In a database rows have no order, so {.fn {type}} needs a column to fold them by.",
    i = "Give it a fold column as {.arg folds}, or a key of whole numbers as {.arg group}."
  ))
}
