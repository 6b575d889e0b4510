# source_prebins() in SQL, as src/core/summaries/prebins.h does it in memory. A first scan adds the
# rows into narrow buckets, and a second tells values apart only in the buckets that hold a pivot,
# so the database sorts a small part of each column. Only the pre-bins come back.
sql_prebins <- function(source, columns, probabilities, max_distinct, special, by_outcome, folds) {
  # Screening and then binning ask for the same pre-bins, so they are kept.
  keys <- mapply(function(column, special) {
    ops <- prune_ops(source$state$ops, column)$ops
    outcome <- if (by_outcome) list(source$design$outcome, source$state$outcome_ops)
    weights <- source$design$weights
    rlang::hash(list(column, ops, special, probabilities, max_distinct, outcome, weights))
  }, columns, special, USE.NAMES = FALSE)
  is_new <- !is.null(folds) | !rlang::env_has(source$table$cache, keys)
  if (any(is_new)) {
    measure <- sql_measure(source, by_outcome, folds)
    long <- long_rows(source, columns[is_new], by_outcome, folds)
    sql <- prebins_sql(long, measure, probabilities, max_distinct, special[is_new], source)
    found <- by_position(fetch(source$table$database, sql), sum(is_new))
    prebins <- Map(lay_out_prebins, found, special[is_new], list(measure))
    pooled <- prebins
    if (!is.null(folds)) pooled <- lapply(prebins, fold_prebins, TRUE, source$design$outcome)
    list2env(rlang::set_names(pooled, keys[is_new]), source$table$cache)
  }
  if (is.null(folds)) unname(mget(keys, source$table$cache)) else prebins
}

# `part` is 0 for ordinary values, 1 for special ones and 2 for missing.
prebins_sql <- function(long, measure, probabilities, max_distinct, special, source) {
  dialect <- source$table$database$dialect
  has_special <- which(lengths(special) > 0)
  lists <- vapply(special[has_special], function(x) toString(sql_number(x, dialect)), "")
  part <- case_when(
    c("v IS NULL", sprintf("k = %d AND v IN (%s)", has_special, lists)),
    c(2, rep(1, length(lists))), "0"
  )
  bucket <- if (!dialect$has_log) {
    "0"
  } else {
    "CASE WHEN v > 1e300 THEN 2000000 WHEN v < -1e300 THEN -2000000
     WHEN v > 0 THEN 1000000 + CAST(FLOOR(LN(v) * 1024) AS INT)
     WHEN v < 0 THEN -1000000 - CAST(FLOOR(LN(-v) * 1024) AS INT) ELSE 0 END"
  }
  rows <- sprintf(
    "SELECT w, y, f, k, COALESCE(v, 0) AS v, %s AS part, %s AS bucket FROM (%s) AS l",
    part, bucket, long
  )
  # How many of the probabilities a running weight has reached.
  bounds <- sql_number(probabilities * (1 - 1e-13), dialect)
  reached <- function(weight) {
    share <- sprintf("(%s) / total", weight)
    count <- search_sql(share, bounds, c(0, seq_along(bounds)), comparison = "<")
    case_when(paste(weight, "<= 0"), "0", count)
  }
  fields <- names(measure$fields)
  fill_template(
    "WITH buckets AS (
       SELECT k, part, bucket, SUM(w) AS n, MIN(v) AS low, MAX(v) AS high
       FROM (<rows>) AS a GROUP BY k, part, bucket),
     stacked AS (
       SELECT buckets.*, SUM(n) OVER (PARTITION BY k, part ORDER BY bucket) AS running,
         SUM(n) OVER (PARTITION BY k, part) AS total,
         SUM(CASE WHEN low < high THEN 2 ELSE 1 END) OVER (PARTITION BY k, part) AS fewest
       FROM buckets),
     chosen AS (
       SELECT k, part, bucket, CASE WHEN fewest <= <most> THEN 1 ELSE 0 END AS may_list,
         CASE WHEN part > 0 OR fewest <= <most> OR <before> < <after>
           THEN NULL ELSE low END AS closed
       FROM stacked),
     runs AS (
       SELECT b.k, b.part, c.may_list, COALESCE(c.closed, b.v) AS place, <groups>,
         MIN(b.v) AS low, MAX(b.v) AS high, <sums>
       FROM (<rows>) AS b JOIN chosen AS c ON b.k = c.k AND b.part = c.part AND b.bucket = c.bucket
       GROUP BY b.k, b.part, c.may_list, COALESCE(c.closed, b.v), <groups>),
     ranked AS (
       SELECT runs.*, SUM(s1) OVER (PARTITION BY k, part ORDER BY place) AS running,
         SUM(s1) OVER (PARTITION BY k, part ORDER BY place RANGE CURRENT ROW) AS n,
         DENSE_RANK() OVER (PARTITION BY k, part ORDER BY place) AS ordinal
       FROM runs),
     sized AS (
       SELECT ranked.*, MAX(running) OVER (PARTITION BY k, part) AS total,
         MAX(ordinal) OVER (PARTITION BY k, part) AS n_values
       FROM ranked),
     placed AS (
       SELECT sized.*, CAST(CASE WHEN part > 0 OR (may_list = 1 AND n_values <= <most>) THEN ordinal
         WHEN ordinal = 1 THEN <after> ELSE <before> + <after> END AS INT) AS prebin
       FROM sized)
     SELECT k, part, prebin, <groups>, MIN(low) AS low, MAX(high) AS high, <totals>
     FROM placed GROUP BY k, part, prebin, <groups>",
    most = sql_number(max_distinct, dialect), groups = toString(measure$groups),
    before = reached("running - n"), after = reached("running"),
    sums = toString(paste(measure$fields, "AS", fields)),
    totals = toString(sprintf("SUM(%s) AS %s", fields, fields)), rows = rows
  )
}

# Replaces each <name> in one pass, so that nothing in a value is taken for a name.
fill_template <- function(template, ...) {
  found <- gregexpr("<[a-z]+>", template)
  names <- gsub("[<>]", "", regmatches(template, found)[[1]])
  regmatches(template, found) <- list(unlist(list(...)[names]))
  template
}

lay_out_prebins <- function(found, special, measure) {
  inside <- take_rows(found, found$part == 0)
  apart <- take_rows(found, found$part > 0)
  ids <- sort(unique(inside$prebin))
  prebin <- match(inside$prebin, ids)
  ends <- function(values, extreme) vapply(split(values + 0, prebin), extreme, 0, USE.NAMES = FALSE)
  rows <- ifelse(apart$part == 1, match(apart$low, special), length(special) + 1)
  list(
    lower = ends(inside$low, min), upper = ends(inside$high, max),
    sums = measure$to_sums(inside, prebin, length(ids)),
    apart = measure$to_sums(apart, rows, length(special) + 1)
  )
}
