for_each_dialect("a real table gives the tables of the in-memory fit", function(dialect) {
  data <- read_shared("Stat_FE3.csv")
  data$fold <- seq_len(nrow(data)) %% 5
  lazy <- as_lazy(data, dialect)
  for (step in list(drop_nzv(), merge_chaid(), bin_woe(), encode_target(folds = fold))) {
    fit <- function(data) learned(fit_recipe(open_account_flg ~ . - fold, data, step))
    expect_equal(fit(lazy), fit(data), tolerance = 1e-12)
  }
})

for_each_dialect("later steps learn from earlier steps' out-of-fold SQL", function(dialect) {
  data <- hostile_table()
  data <- cbind(data[c(1:3, 5)], data["y"])
  # sparklyr itself cannot open a table with quotes in its names.
  if (dialect == "spark") names(data)[c(1, 3)] <- c("amount", "score")
  data$id <- seq_len(600) * 7 - 2000
  data$y <- data$y + data[[3]]
  plan <- list(impute_missing(), encode_target(group = id), scale_columns(), bin_woe(age))
  lazy <- as_lazy(data, dialect)
  rec <- fit_recipe(y ~ ., lazy, plan)
  in_memory <- fit_recipe(y ~ ., data, plan)
  expect_equal(rec$program$ops, in_memory$program$ops, tolerance = 1e-10)

  result <- predict(rec, lazy, keep = "id", training = TRUE)
  expect_s3_class(result, "tbl_lazy")
  expected <- predict(rec, data, keep = "id", training = TRUE)
  expect_equal(expected, predict(in_memory, data, keep = "id", training = TRUE))
  expect_same_rows(run_sql(as.character(dbplyr::sql_render(result)), dialect), expected)
  expect_refusal(predict(rec, lazy), "training")
  expect_refusal(predict(rec, data), "training")
})

test_that("the number of scans does not grow with the columns, and nothing is written", {
  connection <- connect("duckdb")
  count_queries <- function(n_columns) {
    data <- withr::with_seed(1, data.frame(y = 0:1, matrix(rnorm(200 * n_columns), 200)))
    lazy <- as_lazy(data, "duckdb")
    tables <- DBI::dbListTables(connection)
    sent <- character()
    real_fetch <- fetch
    local_mocked_bindings(fetch = function(database, sql) {
      sent <<- c(sent, sql)
      real_fetch(database, sql)
    })
    fit_recipe(y ~ ., lazy, drop_nzv(), impute_missing(), scale_columns(), bin_woe())
    expect_refusal(fit_recipe(y ~ ., lazy, drop_nzv(), bin_woe(where(anyNA))), "selection")
    expect_match(sent, "^(SELECT|WITH) ")
    expect_identical(DBI::dbListTables(connection), tables)
    length(sent)
  }
  skip_if_not_installed("testthat", "3.2.0")
  expect_identical(count_queries(40), count_queries(2))
})

test_that("a summary of no columns is empty, as in memory", {
  sources <- list(open_source(open_uploaded(cars, "sqlite")), open_source(cars))
  for (summary in c(source_moments, source_frequencies)) {
    expect_identical(summary(sources[[1]], character()), summary(sources[[2]], character()))
  }
})

test_that("a card and the default plan take few scans, however many columns", {
  scans <- function(size, fit) {
    data <- withr::with_seed(1, data.frame(
      matrix(runif(200 * size), 200), matrix(sample(c("own", "Own", "rent"), 200 * size, TRUE), 200)
    ))
    data[paste0("day", seq_len(size / 3))] <- lapply(data[seq_len(size / 3)], function(x) {
      as.Date("2020-01-01") + round(rev(x) * 50)
    })
    data$y <- as.integer(data[[1]] + data[[2]] > 1)
    data$y[1:30] <- 0:1
    count_scans(data, "postgres", fit)
  }
  card <- function(lazy) fit_scorecard(y ~ ., lazy)
  plan <- function(lazy) fit_recipe(y ~ ., lazy, plan_default())
  expect_lte(scans(30, card), 8)
  expect_lte(scans(30, plan), scans(6, plan) + 2)
})
