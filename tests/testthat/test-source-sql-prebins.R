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
