# The SQL forms of the operations that read other rows.

sql_statistic <- function(statistic, dialect) {
  dialect$statistics[[sub("median", "quantile", statistic)]]
}

slot_obstacle <- function(op, dialect) {
  zone <- op[["zone"]] %||% if (!isTRUE(op$is_absolute)) op[["layout"]]$zone
  if (!is.null(zone) && zone != "UTC") {
    return("times are read in UTC; convert them to it before fitting")
  }
  is_plain <- switch(op$type,
    clock = TRUE,
    window = is_plain_window(op, dialect),
    aggregate = is_plain_aggregate(op, dialect)
  )
  if (!is_plain) "this statistic, with these options, has no aggregate function"
}

is_plain_window <- function(op, dialect) {
  is.null(op[["weights"]]) && op$stride == 1 && !isTRUE(op$subsample < 1) &&
    (op$statistic %in% c("last", "range") || !is.null(sql_statistic(op$statistic, dialect)))
}

is_plain_aggregate <- function(op, dialect) {
  part <- op$part
  has_function <- op$or_at || part$statistic %in% c("n_distinct", "range") ||
    !is.null(sql_statistic(part$statistic, dialect))
  length(c(part$x$parts, part[["where"]]$parts, part[["each"]])) == 0 && has_function &&
    (dialect$id != "spark" || !".age" %in% part_columns(part))
}

# `over` follows each aggregate.
statistic_sql <- function(statistic, x, probability, dialect, over = "") {
  sql <- switch(statistic,
    range = sprintf("MAX(%1$s)%2$s - MIN(%1$s)%2$s", x, over),
    last = sprintf("MAX(%s)%s", x, over),
    n_distinct = sprintf("COUNT(DISTINCT %s)", x),
    median = ,
    quantile = paste0(
      sprintf(dialect$statistics$quantile, x, sql_number(probability %||% 0.5, dialect)), over
    ),
    paste0(sprintf(sql_statistic(statistic, dialect), x), over)
  )
  sprintf("CAST(%s AS %s)", sql, dialect$double)
}

window_sql <- function(op, x, dialect) {
  nodes <- window_inputs(replace(op, "input", list(x)))
  oldest <- if (is.null(op[["window"]])) "UNBOUNDED" else sprintf("%.0f", op$lag + op$window - 1)
  over <- sprintf(
    " OVER (%sORDER BY %s %s BETWEEN %s PRECEDING AND %.0f PRECEDING)",
    if (length(nodes$keys) > 0) paste0("PARTITION BY ", toString(nodes$keys), " ") else "",
    nodes$period, if (op$counts_rows) "ROWS" else "RANGE", oldest, op$lag
  )
  sql <- statistic_sql(op$statistic, nodes$values, op[["probability"]], dialect, over)
  if (op$min_count == 1 || op$statistic == "count") {
    return(sql)
  }
  case_when(sprintf("COUNT(%s)%s >= %.0f", nodes$values, over, op$min_count), sql, "NULL")
}

# Gives the query each step's outside table, and says what SQL cannot know.
with_sql_tables <- function(query, recipe, tables) {
  query$tables <- lapply(tables_by_step(
    recipe, tables, !is.list(tables) && is.null(names(tables))
  ), function(name) {
    if (!is.null(name) && !is_names(name)) stop_argument("tables", "names of tables", name)
    if (!is.null(name)) table_sql(name, query$dialect)
  })
  if ("window" %in% pluck_all(recipe$ops, "type", "")) {
    inform_prepline(
      "history", "In SQL, lags and windows see only the history that the table holds."
    )
  }
  query
}

aggregate_sql <- function(op, x, query) {
  dialect <- query$dialect
  layout <- op$layout
  from <- query$tables[[op$step]]
  if (is.null(from)) stop_argument("tables", "the outside table's name in the database", NULL)
  day <- sql_number(if (layout$is_dated) seconds_a_day else 1, dialect)
  read <- function(column, kind) {
    sql <- sql_input(paste0("o.", dialect$name(column)), kind, dialect)
    switch(
      kind, time = sprintf(dialect$seconds, sql),
      logical = sprintf("CASE %s WHEN 'TRUE' THEN 1.0 WHEN 'FALSE' THEN 0.0 END", sql), sql
    )
  }
  key_kinds <- ifelse(query$kinds[op$input[-1]] %in% "number", "number", "text")
  values <- sprintf(
    "%s%s", Map(read, names(layout$kinds), layout$kinds),
    ifelse(layout$kinds == "time", paste(" /", day), "")
  )
  nodes <- rlang::set_names(sprintf("v%d", seq_along(values)), names(layout$kinds))
  keys <- sprintf("k%d", seq_along(key_kinds))
  fields <- paste(
    c(
      read(layout$time, if (layout$is_dated) "time" else "number"),
      Map(read, layout$keys, key_kinds), values
    ),
    "AS", c("t", keys, nodes)
  )
  nodes[[".age"]] <- sprintf("((%s - t) / %s)", x[[1]], day)
  value <- tree_sql(op$part$x$tree, nodes, dialect)
  conditions <- c(
    sprintf("%s = %s", keys, x[-1]), paste("t", if (op$or_at) "<=" else "<", x[[1]]),
    paste(value, "IS NOT NULL"),
    if (!is.null(op[["window"]])) {
      sprintf("t >= %s - %s * %s", x[[1]], sql_number(op$window, dialect), day)
    },
    if (!is.null(op$part[["where"]])) paste(tree_sql(op$part$where$tree, nodes, dialect), "= 1")
  )
  rows <- sprintf(
    "FROM (SELECT %s FROM %s AS o) AS e WHERE %s", toString(fields), from,
    paste(conditions, collapse = " AND ")
  )
  if (op$or_at) {
    return(sprintf(dialect$latest, value, rows))
  }
  sql <- sprintf(
    "(SELECT %s %s)", statistic_sql(op$part$statistic, value, op$part[["probability"]], dialect),
    rows
  )
  if (!op$part$statistic %in% c("sum", "count", "n_distinct")) {
    return(sql)
  }
  case_when(paste(x[[1]], "IS NOT NULL"), sprintf("COALESCE(%s, 0)", sql), "NULL")
}
