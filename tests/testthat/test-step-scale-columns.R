scaled <- function(x) {
  data <- data.frame(x = x)
  predict(fit_recipe(~x, data, scale_columns()), data)$x
}

v <- c(1, 2, 3, 4, 10)

test_that("scaling equals scale(), and edges stay sane", {
  expect_equal(scaled(airquality$Ozone), c(scale(airquality$Ozone)))
  expect_identical(scaled(rep(0.1, 5000)), rep(0, 5000))
  expect_identical(scaled(c(1, 2, 3, Inf)), c(-1, 0, 1, Inf))
  expect_refusal(scaled(c(1, 1e300)), "limit", "`x`")
})

test_that("each scaler matches the worked example", {
  scaled <- function(...) reshaped(v, scale_columns(...))
  expect_equal(scaled(population = TRUE), (v - 4) / sqrt(10))
  expect_equal(scaled(method = "two_sd"), c(scale(v)) / 2)
  expect_equal(scaled(method = "mean_range"), c(-3, -2, -1, 0, 6) / 9)
  expect_equal(scaled(method = "min_max", range = c(-1, 1)), c(0, 1, 2, 3, 9) / 4.5 - 1)
  expect_equal(scaled(method = "robust"), c(-1, -0.5, 0, 0.5, 3.5))
  expect_equal(reshaped(c(-2, 0, 1), scale_columns(method = "max_abs")), c(-1, 0, 0.5))
})

test_that("a sparse matrix stays sparse where zeros stay zeros, and is refused elsewhere", {
  skip_if_not_installed("Matrix")
  sparse <- withr::with_seed(1, Matrix::rsparsematrix(60, 8, 0.2))
  plan <- list(
    drop_nzv(), transform_power(method = "sqrt"), scale_columns(method = "max_abs"),
    normalize_rows()
  )
  result <- predict(fit_recipe(~., sparse, plan), sparse)
  expect_s4_class(result, "dgCMatrix")
  expect_true(methods::validObject(result))
  dense <- as.matrix(sparse)
  expect_equal(as.matrix(result), predict(fit_recipe(~., dense, plan), dense))
  expect_refusal(fit_recipe(~., sparse, scale_columns()), "sparse", "V1")
  expect_refusal(fit_recipe(~., sparse, drop_correlated()), "sparse")
})

test_that("a column that is constant but for rounding is constant to every step", {
  data <- data.frame(flat = nearly_constant(100), x = 1:100 %% 5, y = 1:100 %% 5 + sin(1:100))
  table_of <- function(step, rows = data) step_table(rows, step)[1, ]
  for (method in c("standard", "two_sd", "min_max", "mean_range", "robust")) {
    expect_identical(table_of(scale_columns(method = method))$scale, 1)
  }
  expect_identical(table_of(drop_nzv())$reason, "constant")
  expect_true(table_of(drop_low_variance())$dropped)
  expect_identical(table_of(drop_inflated())$vif, NA_real_)
  expect_identical(table_of(transform_power())$method, "none")
  expect_identical(table_of(drop_unrelated(method = "f"))$score, 0)
  expect_true(is.na(source_correlations(memory_source(data), c("flat", "x"))[1, 2]))
  rec <- fit_recipe(y ~ ., data, add_components())
  expect_lt(max(abs(as.matrix(apply_to(rec, data.frame(flat = 0.6, x = 2))))), 10)

  # Small differences are real if the numbers are small too, or the differences show in 14 digits.
  for (flat in list(1e-20 * (1:100), 1e12 + 1:100 %% 2, 1e-200 * (1:100))) {
    data$flat <- flat
    expect_false(table_of(drop_nzv())$dropped)
  }
})
