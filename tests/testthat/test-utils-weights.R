test_that("weights that average below one are scaled up, and zeros do not count", {
  expect_identical(as_weights(c(0.25, 0.75, 0), 3), c(0.5, 1.5, 0))
  expect_identical(as_weights(c(2L, 0L, 0L), 3), c(2, 0, 0))
})

test_that("a multiple of a column is known to come from it, but no other function", {
  data <- data.frame(w = c(1, 2, 6), x = 1:3)
  expect_identical(read_weights(rlang::quo(w / mean(w)), data)$from, "w")
  expect_length(read_weights(rlang::quo(1 + (x > 1)), data)$from, 0)
})

test_that("hardhat's classes are read as the two sorts of weights", {
  skip_if_not_installed("hardhat")
  expect_identical(plain_weights(hardhat::frequency_weights(c(1L, 3L))), c(1, 3))
  expect_identical(as_weights(hardhat::frequency_weights(c(1L, 3L)), 2), c(1, 3))
  expect_identical(as_weights(hardhat::importance_weights(c(1, 3)), 2), c(0.5, 1.5))
  expect_identical(as_weights(sampling_weights(c(10, 30, 0)), 3), c(0.5, 1.5, 0))
})
