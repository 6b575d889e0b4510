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
  expect_refusal(fit_recipe(y ~ ., lazy, encode_target()), "folds", "no order")
})

for_each_dialect("a scorecard fits and scores in the database", function(dialect) {
  data <- transform(portfolio(3000)[-1], fold = 1:3, id = 1:3000)
  lazy <- as_lazy(data, dialect)
  fit <- function(data) fit_scorecard(y ~ . - id, data, drop_weak(folds = fold), stepwise = TRUE)
  card <- fit(lazy)
  expect_equal(
    card[c("table", "coefficients", "scores")], fit(data)[c("table", "coefficients", "scores")]
  )
  expect_same_rows(
    dplyr::collect(predict(card, lazy, "points", keep = "id")),
    data.frame(id = data$id, score = predict(card, data, "points"))
  )
  expect_setequal(names(coef(fit_scorecard(y ~ age + job, lazy)))[-1], c("age", "job"))
})

test_that("prebins in SQL equal those in memory on hard columns", {
  data <- withr::with_seed(1, data.frame(
    normal = rnorm(20000), offset = 1e9 + runif(20000), spike = pmax(rnorm(20000), 0),
    wide = c(-Inf, Inf, NA, NaN, rcauchy(19996)^9), few = rpois(20000, 2), none = NA_real_
  ))
  special <- list(double(), double(), 0, Inf, c(1, 99), 0)
  prebins <- function(source) source_prebins(source, names(data), c(0, 1:9 / 10, 1), 20, special)
  lazy <- as_lazy(data, "duckdb")
  in_sql <- sql_source(open_lazy(lazy), NULL)
  expect_identical(prebins(in_sql), prebins(memory_source(data, NULL)))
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

test_that("a lazy query is respected, and its columns are checked", {
  data <- transform(portfolio(500), w = -1)
  lazy <- as_lazy(data, "duckdb")
  rec <- fit_recipe(y ~ income, dplyr::filter(lazy, age > 40), impute_missing())
  expect_equal(tidy(rec, 1)$value, median(data$income[data$age > 40], na.rm = TRUE))
  expect_refusal(predict(rec, dplyr::select(lazy, age)), "absent", "income")
  expect_refusal(predict(rec, dplyr::mutate(lazy, income = job)), "type", "income")
  expect_refusal(fit_recipe(y ~ ., lazy, weights = w), "weights", "`w`")
  expect_refusal(fit_recipe(y ~ ., dplyr::filter(lazy, age < 0)), "empty")
  expect_refusal(fit_recipe(y ~ ., lazy, encode_target(group = noise)), "folds", "whole numbers")
})

test_that("Parquet and CSV files give the in-memory scorecard, and leave nothing behind", {
  data <- portfolio(3000)
  data$noise <- round(data$noise, 4)
  expected <- tidy(fit_scorecard(y ~ ., data))
  folder <- withr::local_tempdir()
  files <- file.path(folder, c("it's [1].parquet", "plain.csv", "european.csv"))
  write_parquet(data, files[[1]])
  utils::write.csv(data, files[[2]], row.names = FALSE)
  utils::write.csv2(data, files[[3]], row.names = FALSE, na = "")
  before <- list.files(tempdir())
  for (file in files) expect_equal(tidy(fit_scorecard(y ~ ., file)), expected)
  expect_refusal(fit_scorecard(typo ~ ., files[[1]]), "absent")
  expect_refusal(fit_scorecard(y ~ ., file.path(folder, "absent.csv")), "file")
  expect_identical(list.files(tempdir()), before)
})

test_that("an untidy CSV file gives the clean result, or names the cause", {
  skip_if_not_installed("duckdb")
  path <- withr::local_tempfile(fileext = ".csv")
  fit <- function(...) {
    writeLines(c(...), path)
    fit_recipe(~., path, impute_missing(), scale_columns())
  }
  rows <- paste0(1:30, ".5,", c("a", "b"))
  expect_equal(fit("x,g", sub(",", " , ", rows), ",", " , "), fit("x,g", rows))
  expect_refusal(fit("Loans,", "x,g", rows), "ambiguous", "title")
  expect_refusal(fit("x,g", rows, "#DIV/0!,a"), "ambiguous", "DIV")
  expect_refusal(fit("x;g", paste0(1:30, ",234;a")), "ambiguous", "thousands")
})
