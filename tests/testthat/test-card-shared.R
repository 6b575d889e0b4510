withr::local_options(prepline.quiet = TRUE)

# Five columns and a category hold `code` in the same rows, and the first in a few more.
no_file_table <- function(code, n = 6000, share = 0.12) {
  withr::local_seed(11)
  no_file <- runif(n) < share
  values <- matrix(rnorm(n * 5), n)
  own <- rnorm(n)
  y <- rbinom(n, 1, plogis(0.6 * own + ifelse(no_file, -0.5, -2.2 + 0.5 * rowSums(values))))
  values[no_file, ] <- code
  values[1:10, 1] <- code
  data.frame(y, own, values, job = ifelse(no_file, NA, c("a", "b")[1 + (runif(n) < 0.3 + y / 4)]))
}

test_that("a code or gap in many columns is counted once", {
  for (code in c(-99, NA)) {
    data <- no_file_table(code)
    rows <- is.na(data$job)
    for (most in c(Inf, 3)) {
      card <- fit_scorecard(y ~ ., data, method = "woe", max_columns = most)
      expect_equal(mean(predict(card, data)[rows]), mean(data$y[rows]), tolerance = 0.02)
    }
    table <- tidy(card)
    changed <- which(table$woe != table$adjusted_woe)
    expect_setequal(setdiff(table$bin[changed], c("-99", "(missing)")), character())
  }
})

test_that("without a penalty the card is still glm() on its prepared columns", {
  data <- no_file_table(-99)
  card <- fit_scorecard(y ~ ., data, penalty = 0, signs = FALSE)
  reference <- glm(data$y ~ ., binomial, woe_table(card, data)[card$recipe$outputs])
  expect_equal(coef(card), coef(reference), tolerance = 1e-6)
  expect_equal(predict(card, data), unname(fitted(reference)), tolerance = 1e-6)
  path <- withr::local_tempfile(fileext = ".json")
  write_recipe(card, path)
  expect_identical(read_recipe(path), card)
  rows <- is.na(data$job)
  edited <- edit_bins(card, data, X2, cuts = 0)
  for (later in list(edited, update(card, data, refit = "coefficients"))) {
    expect_equal(mean(predict(later, data)[rows]), mean(data$y[rows]), tolerance = 0.02)
  }
})

test_that("gaps in other rows, or with one column on the card, keep their weights of evidence", {
  data <- no_file_table(NA)
  expect_null(tidy(fit_scorecard(y ~ X1 + X2, data, method = "woe", max_columns = 1))$adjusted_woe)
  data$X2 <- rev(data$X2)
  expect_null(tidy(fit_scorecard(y ~ X1 + X2, data, method = "woe"))$adjusted_woe)
})

test_that("a few bad accounts with no file are risky, but not certain", {
  data <- no_file_table(NA, share = 0.003)
  rows <- is.na(data$job)
  data$y[rows] <- 1
  risk <- mean(predict(fit_scorecard(y ~ ., data, method = "woe"), data)[rows])
  expect_gt(risk, 0.6)
  expect_lt(risk, 0.99)
})

test_that("a database gives the same card", {
  skip_if_not_installed("dbplyr")
  data <- no_file_table(-99, 1500)[c("y", "X1", "X2", "job")]
  con <- withr::local_db_connection(connect_sqlite())
  DBI::dbWriteTable(con, "loans", data)
  card <- function(data) tidy(fit_scorecard(y ~ ., data, bin_woe(), whole_points = FALSE))
  expect_equal(card(dplyr::tbl(con, "loans")), card(data), tolerance = 1e-6)
})
