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

test_that("correlations equal pairwise cor()", {
  data <- mixed_table(5001)[c("amount", "age", "score", "twin", "total")]
  data$age <- data$age + 1e9
  data$twin[1:900] <- NA
  expect_equal(
    source_correlations(memory_source(data, NULL), names(data)),
    unname(cor(data, use = "pairwise.complete.obs"))
  )
})

test_that("levels are sorted by their bytes, whatever their lengths and shared beginnings", {
  withr::local_seed(1)
  stems <- c("", "a", "customer", "customer-number-", "\u043a\u043b\u0438\u0435\u043d\u0442", "~")
  ends <- replicate(3000, paste(sample(c(0:1, "\u00e9"), sample(0:12, 1), TRUE), collapse = ""))
  x <- paste0(sample(stems, 3000, TRUE), ends)
  summary <- source_levels(memory_source(data.frame(x), NULL), "x")[[1]]
  expect_identical(summary$levels, sort(unique(x), method = "radix"))
})

test_that("many levels are found in any encoding, and new ones are not", {
  keys <- sort_bytes(paste0(c("plain", "caf\u00e9"), 1:400))
  given <- c(rev(keys), iconv(keys, "UTF-8", "latin1"), "new", NA)
  found <- run_column(list(x = given), list(op_lookup("x", keys, c(1:400, -1, -2))), "x")
  expect_identical(found, as.double(c(400:1, 1:400, -2, -1)))
})
