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

test_that("a sum and a maximum of more terms than a parser allows are right", {
  terms <- as.character((1:2500 * 7) %% 2503)
  expect_equal(sql_value(balanced_sql(terms, "+"), "sqlite"), sum(as.double(terms)))
  largest <- extreme_sql(terms, "pmax", sql_dialect("sqlite"))
  expect_equal(sql_value(largest, "sqlite"), max(as.double(terms)))
})
