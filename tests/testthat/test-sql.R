for_each_dialect("a chain of steps and a scorecard agree with R", function(dialect) {
  data <- hostile_table(3000)
  rec <- fit_contract(list(
    impute_missing(), merge_rare(), encode_target(5), scale_columns(), encode_dummy(), bin_woe()
  ), data)
  new <- probing_rows(fit_contract(bin_woe(), data))
  table <- upload(new, dialect)
  sql <- as_sql(rec, table, dialect, keep = c("y", "id"))
  expect_same_rows(run_sql(sql, dialect), apply_to(rec, new, keep = "id"))

  card <- fit_scorecard(y ~ . - fold, data, bin_woe(special = list(age = 30)))
  new <- probing_rows(card)
  scored <- function(type) suppressMessages(predict(card, new, type))
  terms <- scored("terms")
  expected <- cbind(
    new["id"], stats::setNames(terms, paste0(names(terms), "_points")),
    score = scored("points"), probability = scored("prob"), scored("reasons")
  )
  expect_same_rows(run_sql(as_sql(card, upload(new, dialect), dialect, "id"), dialect), expected)
})

for_each_dialect("many cuts and levels are exact", function(dialect) {
  withr::local_seed(1)
  cuts <- sort(rnorm(900) * 10^runif(900, -30, 30))
  data <- data.frame(
    x = c(cuts, cuts * (1 + 2^-52), cuts * (1 - 2^-52)), y = rnorm(2700), id = 1:2700,
    g = paste0(c("a", "B", "\u00e9", "\uff21", "\U0001F600"), sample(90, 2700, TRUE))
  )
  rec <- fit_recipe(y ~ x + g, data, bin_numeric(cuts = cuts, output = "number"), encode_target())
  sql <- as_sql(rec, upload(data, dialect), dialect, keep = c("y", "id"))
  expect_same_rows(run_sql(sql, dialect), apply_to(rec, data, keep = "id"))
})

for_each_dialect("an error for unseen values is raised, or refused by name", function(dialect) {
  data <- from_counts(c("a", "b"), c(80, 20), c(20, 80))
  rec <- fit_recipe(y ~ x, data, drop_nzv(), bin_woe(unseen = "error"))
  # PostgreSQL and SQLite have no function that raises an error.
  if (dialect %in% c("duckdb", "spark")) {
    run <- function(x) run_sql(as_sql(rec, upload(data.frame(x), dialect), dialect), dialect)
    expect_equal(run("b"), predict(rec, data.frame(x = "b")))
    expect_error(
      run(c("a", "z")), if (dialect == "spark") "Job aborted" else "training did not have"
    )
  } else {
    expect_refusal(as_sql(rec, "t", dialect), "dialect", "Step 2, `bin_woe")
  }
})

test_that("a table can be qualified or a query, and an absent column is an error", {
  rec <- fit_recipe(~x, data.frame(x = 1:3), scale_columns())
  name <- upload(data.frame(x = 5L), "sqlite")
  expect_identical(run_sql(as_sql(rec, c("temp", name), "sqlite"), "sqlite")$x, 3)
  expect_identical(run_sql(as_sql(rec, I("SELECT 3 AS x"), "sqlite"), "sqlite")$x, 1)
  expect_error(run_sql(as_sql(rec, I("SELECT 3 AS z"), "sqlite"), "sqlite"), "no such column")
})

test_that("names that a database would change are refused", {
  dummies <- function(x) fit_recipe(~x, data.frame(x), encode_dummy(method = "one_hot"))
  twins <- fit_recipe(~., data.frame(age = 1:2, Age = 3:4), scale_columns())
  expect_refusal(as_sql(twins, "t", "duckdb"), "names", "Age")
  expect_refusal(as_sql(dummies(strrep("\u044f", 40)), "t", "postgres"), "names", "63")
  expect_refusal(as_sql(dummies("${x}"), "t", "spark"), "names", "substitute")
  expect_refusal(as_sql(dummies("a"), "t"), "argument", "duckdb")
})
