stream_table <- function(n = 3000) {
  withr::local_seed(4)
  data <- data.frame(
    id = seq_len(n), amount = rlnorm(n), count = rpois(n, 3) - 1, large = sample(1e5, n, TRUE),
    job = sample(c("clerk", "O'Brien", "", "\u0432\u0440\u0430\u0447", NA), n, TRUE),
    owns = runif(n) < 0.3, opened = as.Date("2020-01-01") + sample(900, n, TRUE),
    w = sample(0:3, n, TRUE), share = runif(n, 0.5, 2), client = sample(400, n, TRUE)
  )
  data$y <- rbinom(n, 1, plogis(log(data$amount) - 0.3 * data$count + (data$job %in% "clerk")))
  data$cost <- data$amount + rnorm(n)
  data$job[n - 0:40] <- "late"
  data$amount[sample(n, 200)] <- c(NA, Inf)
  data$owns[1:9] <- data$y[5:30] <- NA
  data
}

# Room for whole columns of stream_table(), but for only about 550 of its rows at once.
local_small_memory <- function(frame = parent.frame()) {
  withr::local_options(prepline.memory = "400KB", prepline.quiet = TRUE, .local_envir = frame)
}

batch_count <- function(data) length(open_source(local_data(data))$table$store$parts)

test_that("every summary of batches is that of the rows in memory", {
  data <- stream_table()
  lazy <- as_lazy(data, "duckdb")
  local_small_memory()
  expect_gt(batch_count(lazy), 4)
  numbers <- c("amount", "count", "large", "capped")
  summaries <- function(data, formula, weights) {
    data <- local_data(data)
    source <- start_fit(formula, data, list(), rlang::enquo(weights), NULL)$source
    cut <- op_cut("count", 1:2, c(1:3, NA), levels = c("b", "a", "c"), output = "band")
    capped <- op_cut("large", c(2e4, 5e4), c(0.5, 1, 2, NA), output = "capped")
    source <- source_with_columns(source, list(cut, capped))
    folds <- list(count = 3, seed = 2)
    by_client <- c(folds, group = "client", is_key = TRUE)
    list(
      source_levels(source, c("job", "owns", "band"), TRUE, by_client),
      source_prebins(source, numbers, 1:9 / 10, 12, by_outcome = TRUE, folds = folds),
      source_moments(source, numbers), source_frequencies(source, c("job", "band", numbers)),
      c(source_correlations(source, numbers)),
      source_level_moments(source, c("job", "band"), "capped"),
      source_sample(source, list(cut), "band", 300),
      if (source_outcome(source)$type == "binary") source_logistic(source, "capped", c(-1, 0.4))
    )
  }
  expect_equal(summaries(lazy, y ~ ., NULL), summaries(data, y ~ ., NULL))
  expect_equal(summaries(lazy, y ~ ., w), summaries(data, y ~ ., w))
  expect_equal(summaries(lazy, cost ~ ., share), summaries(data, cost ~ ., share))
})

test_that("a card and a recipe are the same whole, in batches, and by SQL", {
  data <- stream_table()
  lazy <- as_lazy(data, "duckdb")
  fits <- function(data) {
    rec <- fit_recipe(
      y ~ amount + job + opened, data, encode_dates(opened), encode_target(job), scale_columns(),
      group = client
    )
    card <- fit_scorecard(y ~ amount + count + job + owns, data, weights = share)
    list(tidy(rec, 3), tidy(card), card$statistics)
  }
  expected <- suppressMessages(fits(data))
  expect_equal(suppressMessages(fits(lazy)), expected)
  local_small_memory()
  expect_equal(fits(lazy), expected)
  expect_equal(fits(write_parquet(data)), expected)
  # A query has no batches, and its rows do not fit.
  query <- dplyr::filter(lazy, id > 0)
  withr::local_options(prepline.memory = "100KB")
  expect_identical(batch_count(query), 1L)
  expect_equal(fits(query), expected)
})

test_that("a table that fits is fetched once, and only the columns that are needed", {
  database <- open_uploaded(stream_table(), "duckdb")
  sent <- character()
  database$dialect$query <- function(connection, sql) {
    sent <<- c(sent, sql)
    DBI::dbGetQuery(connection, sql)
  }
  fit_scorecard(y ~ amount + count + job, database)
  expect_length(grep("amount", sent), 1)
  expect_length(grep("large", sent), 0)
  expect_length(sent, 3)
})

test_that("batches skip deleted rows, and are not used where rows have no fixed order", {
  data <- stream_table()
  skip_on_cran()
  skip_if_not_installed("dbplyr")
  connection <- withr::local_db_connection(connect_duckdb())
  DBI::dbWriteTable(connection, "my \"loans\"", data)
  DBI::dbExecute(connection, "DELETE FROM \"my \"\"loans\"\"\" WHERE id BETWEEN 400 AND 1500")
  DBI::dbExecute(connection, "CREATE VIEW seen AS FROM \"my \"\"loans\"\"\"")
  lazy <- dplyr::tbl(connection, dbplyr::ident("my \"loans\""))
  local_small_memory()
  expect_gt(batch_count(lazy), 2)
  scales <- function(data) tidy(fit_recipe(~ large + cost, data, scale_columns()), 1)
  expect_equal(scales(lazy), scales(data[-(400:1500), ]))
  expect_identical(batch_count(dplyr::tbl(connection, "seen")), 1L)
  DBI::dbExecute(connection, "SET preserve_insertion_order = false")
  expect_identical(batch_count(lazy), 1L)
})

test_that("text with too many levels to hold is summarised by SQL, and files are removed", {
  data <- transform(stream_table(), name = paste0("n", id %% 2500))
  lazy <- as_lazy(data, "duckdb")
  local_small_memory()
  counts <- function(data) {
    source <- open_source(local_data(data, environment()))
    found <- source_frequencies(source, c("name", "job"))
    list(found = found, store = source$table$store)
  }
  streamed <- counts(lazy)
  expect_equal(streamed$found, counts(data)$found)
  expect_identical(streamed$store$refused, "text name")
  expect_false(dir.exists(streamed$store$folder))
})
