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
