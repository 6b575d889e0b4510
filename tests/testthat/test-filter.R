dropped_by <- function(data, step) {
  table <- step_table(data, step, ~.)
  table$column[table$dropped]
}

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

test_that("a column constant apart from missing values is constant", {
  data <- data.frame(a = c(7, 7, NA, 7), b = c("k", "k", NA, "k"), c = NA, d = 1:4)
  expect_identical(
    step_table(data, drop_nzv(), ~.)$reason, c("constant", "constant", "all missing", NA)
  )
})

test_that("the column correlated with both others goes, in every order", {
  target <- matrix(c(1, 0.8, 0.4, 0.8, 1, 0.8, 0.4, 0.8, 1), 3)
  data <- stats::setNames(as.data.frame(poly(1:50, 3) %*% chol(target)), c("A", "B", "C"))
  for (order in list(1:3, c(1, 3, 2), c(2, 1, 3), c(2, 3, 1), c(3, 1, 2), 3:1)) {
    expect_identical(dropped_by(data[order], drop_correlated(cutoff = 0.7)), "B")
  }
  expect_named(predict(fit_recipe(~., data, drop_correlated()), data), c("A", "B", "C"))
})

test_that("a chance agreement on a few shared rows drops nothing", {
  data <- data.frame(a = c(sin(1:51), rep(NA, 49)), b = c(rep(NA, 49), cos(1:51)), c = 1:100)
  expect_length(dropped_by(data, drop_correlated()), 0)
  expect_length(dropped_by(data, drop_collinear()), 0)
})

test_that("combinations are found in the worked example, under large offsets and with gaps", {
  design <- data.frame(
    a = 1, b = rep(1:0, each = 3), c = rep(0:1, each = 3), diag(3)[c(1:3, 1:3), ]
  )
  expect_identical(
    step_table(design, drop_collinear(), ~.)$reason,
    c(NA, NA, "made of a, b", NA, NA, "made of a, X1, X2")
  )
  withr::local_seed(1)
  money <- data.frame(sales = rlnorm(50000, 15), cost = 0, other = rnorm(50000, 1e6))
  money <- transform(money, cost = sales * runif(50000, 0.98, 1))
  money <- transform(money, profit = sales - cost)
  expect_identical(dropped_by(money, drop_collinear()), "profit")
  money[1:10, c("cost", "profit")] <- NA
  money$lacks_cost <- as.numeric(is.na(money$cost))
  expect_identical(dropped_by(money, drop_collinear()), "profit")
})

test_that("too many columns are refused at once", {
  wide <- as.data.frame(matrix(0, 2, 5001))
  expect_refusal(fit_recipe(~., wide, drop_correlated()), "limit", "5,000")
})
