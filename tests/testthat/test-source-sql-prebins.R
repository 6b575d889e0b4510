for_each_dialect("prebins in SQL equal those in memory on hard columns", function(dialect) {
  n <- if (dialect == "duckdb") 20000 else 2000
  data <- withr::with_seed(1, data.frame(
    normal = rnorm(n), offset = 1e9 + runif(n), spike = pmax(rnorm(n), 0),
    wide = c(-Inf, Inf, NA, NaN, rcauchy(n - 4)^9), few = rpois(n, 2), none = NA_real_
  ))
  if (dialect == "mysql") data$wide[1:4] <- NA
  special <- list(double(), double(), 0, Inf, c(1, 99), 0)
  in_sql <- lazy_source(data, dialect)
  for (at in list(1:6, 1)) {
    probabilities <- 0:(10 * length(at)) / (10 * length(at))
    prebins <- function(x) source_prebins(x, names(data)[at], probabilities, 20, special[at])
    expect_identical(prebins(in_sql), prebins(memory_source(data, NULL)))
  }
})
