test_that("GermanCredit loses the published columns", {
  credit <- package_data("GermanCredit", "caret")
  rec <- fit_recipe(
    ~ . - Class, credit, drop_nzv(), drop_correlated(cutoff = 0.75), drop_collinear()
  )
  expect_equal(which(tidy(rec, 1)$dropped), c(9, 14, 15, 23, 24, 26, 27, 29, 33, 44, 46, 53, 58))
  expect_equal(which(tidy(rec, 2)$dropped), c(40, 41))
  expect_equal(which(tidy(rec, 3)$dropped), c(30, 34, 43))
  expect_identical(tidy(rec)$n_columns, c(61L, 48L, 46L))
  expect_length(predict(rec, credit), 43)
  expect_equal(tidy(rec, 1)$freq_ratio[[4]], 413 / 308)
  expect_equal(tidy(rec, 2)$correlation[[41]], -0.8405461, tolerance = 1e-7)
  expect_identical(tidy(rec, 3)$n_terms[c(30, 34, 43)], c(8L, 7L, 6L))
})

test_that("the verdicts are caret's on random tables", {
  skip_if(!nzchar(system.file(package = "caret")), "caret is not installed")
  withr::local_envvar(TZ = "UTC")
  withr::local_seed(1)
  for (size in c(rep(c(5, 12, 25), 5), 110)) {
    sparse <- as.data.frame(replicate(size, rpois(150, runif(1, 0, 0.12)) * c(NA, rep(1, 149))))
    expect_identical(dropped_by(sparse, drop_nzv()), caret::nearZeroVar(sparse, names = TRUE))

    x <- matrix(rnorm(150 * 3), 150) %*% matrix(rnorm(3 * size), 3) + rnorm(150 * size, sd = 0.5)
    expect_setequal(
      dropped_by(as.data.frame(x), drop_correlated(cutoff = 0.6)),
      sprintf("V%d", caret::findCorrelation(cor(x), 0.6))
    )

    x <- cbind(x, x[, 1:4] %*% matrix(rpois(12, 2), 4), 1, 7, x[, 5] + rnorm(150, sd = 1e-5))
    x <- x[sample(150, sample(c(20, 150), 1)), sample(ncol(x))]
    expect_setequal(
      dropped_by(as.data.frame(x), drop_collinear()), sprintf(
        "V%d", caret::findLinearCombos(x)$remove
      )
    )
  }
})

test_that("a chance agreement on a few shared rows drops nothing", {
  data <- data.frame(a = c(sin(1:51), rep(NA, 49)), b = c(rep(NA, 49), cos(1:51)), c = 1:100)
  expect_length(dropped_by(data, drop_correlated()), 0)
  expect_length(dropped_by(data, drop_collinear()), 0)
})

test_that("too many columns are refused at once", {
  wide <- as.data.frame(matrix(0, 2, 5001))
  expect_refusal(fit_recipe(~., wide, drop_correlated()), "limit", "5,000")
})
