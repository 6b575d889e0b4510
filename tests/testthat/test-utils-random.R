test_that("its stream is the same under any generator, and the user's is left as it was", {
  expected <- withr::with_seed(7, runif(3))
  withr::local_seed(1, .rng_kind = "L'Ecuyer-CMRG")
  before <- .Random.seed
  expect_identical(with_own_seed(7, runif(3)), expected)
  expect_error(with_own_seed(7, stop("halfway")), "halfway")
  expect_identical(.Random.seed, before)
  expect_identical(with_own_seed(1, shuffled(10)), 10)
})
