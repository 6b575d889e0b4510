for_each_dialect("the ANSI form scores as R does", function(dialect) {
  new <- plain_new_rows()
  if (dialect %in% c("duckdb", "postgres", "spark")) new$income[6:8] <- c(NaN, Inf, -Inf)
  table <- upload(new, dialect)
  for (fit in plain_fits()) {
    result <- run_sql(as_sql(fit, table, "ansi", "id"), dialect)
    expect_same_rows(result, predicted_columns(fit, new))
  }
})

for_each_dialect("an ANSI recipe divides whole numbers as R does", function(dialect) {
  new <- plain_new_rows()
  rec <- fit_recipe(
    ~ age + income + job + own, plain_applicants(300, seed = 1),
    add_columns(half = age / 2, most = pmax(age, 30, income / 1000)),
    impute_missing(), clip_outliers(), scale_columns(), encode_dummy(job)
  )
  result <- run_sql(as_sql(rec, upload(new, dialect), "ansi", "id"), dialect)
  expect_same_rows(result, apply_to(rec, new, keep = "id"))
})

test_that("sqlglot parses the ANSI form as each database that cannot be run here", {
  python <- Sys.getenv("PREPLINE_SQLGLOT")
  skip_if(python == "", "PREPLINE_SQLGLOT does not name a Python with sqlglot")
  paths <- file.path(withr::local_tempdir(), names(plain_fits()))
  Map(
    function(fit, path) writeLines(as_sql(fit, c("s", "t"), "ansi", "id"), path), plain_fits(),
    paths
  )
  code <- paste(
    "import sys, sqlglot", "for path in sys.argv[1:]:",
    "  for dialect in ['tsql', 'oracle', 'snowflake', 'bigquery']:",
    "    print(sqlglot.parse_one(open(path).read(), read=dialect).key)",
    sep = "\n"
  )
  parsed <- system2(python, shQuote(c("-c", code, paths)), stdout = TRUE, stderr = TRUE)
  expect_identical(parsed, rep("select", 4 * length(paths)))
})

test_that("the ANSI form has nothing that one of the databases lacks", {
  for (fit in plain_fits()) {
    sql <- gsub("--[^\n]*", "", as_sql(fit, "loans", "ansi"))
    expect_no_match(sql, "[\"`\\\\]|DOUBLE|GREATEST|::|\\|\\||COLLATE|LIMIT|loans AS")
    words <- stringi::stri_extract_all_regex(sql, "\\b(CASE|END)\\b")[[1]]
    expect_lte(max(cumsum(ifelse(words == "CASE", 1, -1))), 3)
  }
  keys <- sprintf("k%04d", 1:2500)
  sql <- op_sql(op_lookup("x", keys, c(rep(1, 2500), 0, 0)), "x", sql_dialect("ansi"))
  lists <- stringi::stri_extract_all_regex(sql, "\\([^)]*\\)")[[1]]
  expect_identical(stringi::stri_count_fixed(lists, "'k"), c(1000L, 1000L, 500L))
})

test_that("a name that is already quoted is used as it is", {
  skip_if_not_installed("DBI")
  rec <- fit_recipe(~speed, cars, scale_columns())
  expect_match(as_sql(rec, DBI::SQL("[my table]"), "ansi"), "FROM [my table] t", fixed = TRUE)
})

test_that("what the databases would read differently is refused", {
  coded <- function(x) fit_recipe(~x, data.frame(x = x[c(1, 2, 2)]), encode_frequency())
  for (level in c("O'Brien", "a\\b", "two\nlines", "${x}", "")) {
    expect_refusal(as_sql(coded(c("a", level)), "t", "ansi"), "dialect", "encode_frequency")
  }
  for (twin in c("Cafe", "cafe ", "caf\u00e9")) {
    expect_refusal(as_sql(coded(c("cafe", twin)), "t", "ansi"), "dialect", "collation")
  }
  rec <- coded(c("a", "b"))
  expect_refusal(as_sql(rec, "t", "ansi", keep = "order"), "names", "order")
  expect_refusal(as_sql(rec, "my table", "ansi"), "names", "my table")
  logged <- fit_recipe(~speed, cars, add_columns(z = log(speed)))
  expect_refusal(as_sql(logged, "t", "ansi"), "dialect", "add_columns")
  cleaned <- fit_recipe(~x, data.frame(x = c("A ", "b")), clean_strings())
  expect_refusal(as_sql(cleaned, "t", "ansi"), "dialect", "clean_strings")
})
