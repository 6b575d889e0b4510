samples <- withr::with_seed(1, list(
  normal = rnorm(30000), offset = 1e9 + runif(30000), ties = rpois(30000, 2),
  spike = pmax(rnorm(30000), 0), wide = rcauchy(30000)^9, sorted = seq_len(30000) / 7,
  tiny = c(3, 1, 2), signs = c(-0, 0, -Inf, Inf, 1, NA, NaN)
))

test_that("quantiles equal base R's, with weights as repeats", {
  probabilities <- c(0, 0.01, 1 / 3, 0.5, 0.9, 1)
  for (x in samples) {
    weights <- rep_len(c(2, 1, 0, 3), length(x))
    prebins <- source_prebins(memory_source(data.frame(x), weights), "x", probabilities)[[1]]
    expect_equal(
      c(prebin_quantiles(list(prebins), probabilities)),
      unname(quantile(rep(x, weights), probabilities, na.rm = TRUE)),
      tolerance = 1e-14
    )
  }
})

test_that("prebins partition the column exactly", {
  for (x in samples) {
    prebins <- source_prebins(memory_source(data.frame(x), NULL), "x", 1:99 / 100)[[1]]
    parts <- split(x, findInterval(x, prebins$lower))
    expect_equal(prebins$sums[, 1], unname(lengths(parts)))
    expect_identical(prebins$upper, as.double(vapply(parts, max, 0)))
    expect_true(all(quantile(x, 1:9 * 10 / 100, TRUE, type = 1) %in% prebins$upper))
  }
})

test_that("frequencies and moments equal base R's", {
  for (x in samples) {
    source <- memory_source(data.frame(x), NULL)
    counts <- sort(tabulate(match(x[!is.na(x)], unique(x))), decreasing = TRUE)
    expect_equal(
      unlist(source_frequencies(source, "x"), use.names = FALSE), c(sum(counts > 0), counts[1:2])
    )
    moments <- source_moments(source, "x")
    finite <- x[is.finite(x)]
    expect_equal(c(moments$mean, moments$squares / (moments$n - 1)), c(mean(finite), var(finite)))
  }
})
