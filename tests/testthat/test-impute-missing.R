imputed <- function(x, ...) {
  data <- data.frame(x = x)
  predict(fit_recipe(~x, data, impute_missing(...)), data)$x
}

test_that("each method fills the gaps and nothing else", {
  x <- c(10, NA, 30, 1, 1, NaN)
  expect_identical(imputed(x), c(10, 5.5, 30, 1, 1, 5.5))
  expect_identical(imputed(x, method = "mean")[1:3], c(10, 10.5, 30))
  expect_identical(imputed(x, method = "mode")[1:3], c(10, 1, 30))
  expect_identical(imputed(x, value = -1)[1:3], c(10, -1, 30))
  expect_identical(imputed(c(1L, NA, 2L)), c(1, 1.5, 2))
})

test_that("categories keep their type, and ties go to the first level", {
  expect_identical(imputed(c("b", NA, "a")), c("b", "a", "a"))
  expect_identical(imputed(c(TRUE, NA, TRUE, FALSE)), c(TRUE, TRUE, TRUE, FALSE))
  expect_identical(imputed(ordered(c(2, NA, 2), 2:1)), ordered(c(2, 2, 2), 2:1))
  expect_identical(imputed(factor(c("b", NA)), value = "a"), factor(c("b", "a"), c("b", "a")))
  rec <- fit_recipe(~x, data.frame(x = factor("b")), impute_missing())
  expect_identical(predict(rec, data.frame(x = c("a", NA)))$x, factor(c("a", "b"), c("b", "a")))
})

test_that("a column with nothing observed is kept and named", {
  expect_warning(filled <- imputed(c(NA_real_, NA)), "`x`", class = "prepline_warning_empty")
  expect_identical(filled, c(0, 0))
})

test_that("methods and values must suit their columns", {
  expect_refusal(imputed("a", x, method = "mean"), "type", "`x`")
  expect_refusal(imputed(1, x, value = "none"), "type", "`x`")
  expect_refusal(impute_missing(method = "constant"), "argument", "value")
})

test_that("64-bit integers are read as numbers", {
  skip_if_not_installed("bit64")
  expect_identical(imputed(bit64::as.integer64(c(2, 4, NA)), method = "mean"), c(2, 4, 3))
})

test_that("fills can lie out of range, be a level, or come with indicators", {
  expect_identical(imputed(c(2, NA, 5), method = "below"), c(2, -2, 5))
  expect_identical(imputed(c("missing", NA), method = "level"), c("missing", "missing_"))
  data <- data.frame(a = c(1, NA), b = 1:2)
  expect_identical(
    predict(fit_recipe(~., data, impute_missing(indicators = TRUE)), data),
    data.frame(a = c(1, 1), a_missing = c(0, 1), b = c(1, 2))
  )
})

test_that("fills by group equal ave(), with the overall one to fall back on", {
  data <- mixed_table()
  for (method in c("mean", "median", "min")) {
    rec <- fit_recipe(y ~ ., data, impute_missing(amount, method = method, by = c(region, grade)))
    within <- ave(
      data$amount, data$region, data$grade,
      FUN = function(x) get(method)(x, na.rm = TRUE)
    )
    expect_equal(predict(rec, data)$amount, ifelse(is.na(data$amount), within, data$amount))
    new <- transform(data[1, ], amount = NA, region = "moon")
    expect_equal(apply_to(rec, new)$amount, get(method)(data$amount, na.rm = TRUE))
  }
})

test_that("CHAID fills with the level that missing resembles", {
  data <- from_counts(c("budget", "free", NA), c(440, 170, 30), c(240, 210, 38))
  expect_identical(step_table(data, impute_missing(method = "chaid"))$level, "free")
})

test_that("neighbours equal a search with dist()", {
  data <- mixed_table(200)[c("amount", "score", "total")]
  data$score[1:20] <- NA
  distances <- as.matrix(
    dist(
      scale(
        data,
        scale = vapply(data, function(x) sqrt(mean((x - mean(x, na.rm = TRUE))^2, na.rm = TRUE)), 0)
      )
    )
  )
  expected <- lapply(data, function(x) {
    nearest <- function(i) mean(x[!is.na(x)][order(distances[i, !is.na(x)])[1:3]])
    replace(x, is.na(x), vapply(which(is.na(x)), nearest, 0))
  })
  expect_equal(
    as.list(predict(fit_recipe(~., data, impute_missing(method = "neighbours", k = 3)), data)),
    expected
  )
})

test_that("filled text is a plain vector, however R stores the column", {
  columns <- list(
    plain = c("1", "1", NA), labelled = structure(c("1", "1", NA), label = "Grade"),
    deferred = as.character(c(1L, 1L, NA))
  )
  data <- list2DF(columns)
  result <- predict(fit_recipe(~., data, impute_missing()), data)
  expect_identical(unname(as.list(result)), rep(list(c("1", "1", "1")), 3))
  expect_true(all(is.na(data[3, ])))
})
