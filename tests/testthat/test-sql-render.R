test_that("subqueries are named after steps, and aliases after columns", {
  rec <- fit_recipe(
    ~ Ozone + Wind, airquality, impute_missing(), tame = scale_columns(), bin_numeric()
  )
  sql <- as_sql(rec, "air", "postgres")
  expect_match(sql, "step_1_impute_missing AS \\(.*AS ozone_1.*step_2_tame AS \\(.*AS ozone_2")
  expect_no_match(sql, "\\bc[0-9]+\\b")
})

for_each_dialect("aliases are safe whatever the columns are called", function(dialect) {
  names <- c(
    "select", "a b", "a_b", "A.B", "1", "%", strrep("long", 15), "\u0432\u0435\u0441", "x_in"
  )
  names <- c(names, paste0(strrep("long", 14), "er"), "x")
  data <- stats::setNames(as.data.frame(outer(1:6, seq_along(names), function(i, j) {
    i^2 %% (j + 3)
  })), names)
  rec <- fit_recipe(~., data, impute_missing(), scale_columns(), clip_outliers())
  data$id <- 1:6
  result <- run_sql(as_sql(rec, upload(data, dialect), dialect, "id"), dialect)
  expect_same_rows(result, apply_to(rec, data, keep = "id"))
})

test_that("a subquery does not hide a table of its name", {
  connection <- connect("sqlite")
  DBI::dbWriteTable(connection, "Inputs", data.frame(x = 5), temporary = TRUE, overwrite = TRUE)
  rec <- fit_recipe(~x, data.frame(x = 1:3), scale_columns())
  expect_identical(run_sql(as_sql(rec, "Inputs", "sqlite"), "sqlite")$x, 3)
})

for_each_dialect("the header identifies the fit, and stays a comment", function(dialect) {
  data <- data.frame(x = 1:3, y = c(0, 1, 1))
  names(data)[[2]] <- "bad\r\n*/ /*! ${x} '; \u2028--"
  fit <- function(data) {
    fit_recipe(stats::reformulate("x", as.name(names(data)[[2]])), data, scale_columns())
  }
  sql <- as_sql(fit(data), upload(data.frame(x = 5), dialect), dialect)
  expect_match(
    sql, "^-- prepline [0-9.]+ recipe for bad[-_ x]+\n-- Fitted on 3 rows. Program \\w{16}.\nWITH"
  )
  expect_equal(run_sql(sql, dialect)$x, 3)
})

test_that("the hash survives a file, and changes with any value", {
  hash <- function(fit, dialect) {
    stringi::stri_extract_first_regex(as_sql(fit, "t", dialect), "Program \\w+")
  }
  rec <- fit_recipe(~speed, cars, scale_columns())
  path <- withr::local_tempfile(fileext = ".json")
  write_recipe(rec, path)
  expect_identical(hash(read_recipe(path), "ansi"), hash(rec, "duckdb"))
  expect_false(hash(fit_recipe(~speed, cars + 1e-12, scale_columns()), "ansi") == hash(rec, "ansi"))
})
