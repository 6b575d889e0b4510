test_that("a sample has about equal classes or whole groups, and stands for the table", {
  withr::local_seed(1)
  data <- data.frame(id = rep(1:2000, each = 5), x = rnorm(10000), y = rbinom(10000, 1, 0.05))
  sample_of <- function(...) {
    source <- start_fit(y ~ x, data, list(), rlang::quo(NULL), NULL, design = list(...))$source
    source_sample(source, list(op_affine("x", 0, 1)), "x", 1000)
  }
  rows <- sample_of()
  expect_true(all(tabulate(rows$outcome) %in% 400:600))
  expect_equal(tabulate(rows$outcome) * rows$factors, tabulate(data$y + 1))
  expect_identical(rows$outcome - 1L, data$y[match(rows$columns[[1]], data$x)])
  expect_identical(unique(c(table(sample_of(group = "id")$group))), 5L)
  # Whichever of a few groups holds the events, the sample has them.
  for (risky in 1:3) {
    data$id <- rep_len(1:3, 10000)
    data$y <- (data$id == risky) * rbinom(10000, 1, 0.3)
    expect_true(all(is.finite(sample_of(group = "id")$factors)))
  }
})
