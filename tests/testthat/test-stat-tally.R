test_that("a long isotonic fit, which sorts only some rows, equals one that sorts them all", {
  withr::local_seed(1)
  for (score in list(runif(2e4), rnorm(2e4), round(rexp(2e4), 3), c(1e50, runif(2e4)))) {
    for (rate in list(plogis(3 * score - 2), 0.3, score > 0.5)) {
      weights <- if (length(rate) == 1) runif(length(score), 1, 2)
      rows <- scored_rows(rbinom(length(score), 1, rate), score, weights, NULL, FALSE)
      all <- lapply(tally_rows(rows), rev)
      pools <- pool_violators_cpp(all$events, all$others)
      expected <- new_table(
        lower = all$score[c(1, head(pools$last, -1) + 1)], upper = all$score[pools$last],
        n = pools$n, events = pools$events
      )
      expect_equal(isotonic_pools(rows), expected, tolerance = 1e-12)
    }
  }
})
