test_that("sums by fold give each level's rate, in all the folds and without one", {
  data <- data.frame(g = c("a", "b"), fold = 1:3, y = (1:60 * 7) %% 10)
  folds <- list(count = 3, column = "fold", values = c(1, 2, 3))
  for (y in list(data$y, as.double(data$y > 3 & 1:60 > 9))) {
    data$y <- y
    source <- start_fit(y ~ g, data, list(), rlang::quo(NULL), NULL)$source
    outcome <- source_outcome(source)
    sums <- source_levels(source, "g", by_outcome = TRUE, folds)[[1]]$sums
    means <- function(rows) c(as.vector(tapply(y[rows], data$g[rows], mean)), NA)
    expect_equal(sums_rate(pool_folds(sums, outcome), outcome), means(TRUE))
    others <- learnable_sums(sums, 2, outcome, folds)
    expect_equal(sums_rate(others, outcome), means(data$fold != 2))
  }
})
