test_that("a column of another type is refused, unless it is empty", {
  rec <- fit_recipe(y ~ age + job, mixed_table(), impute_missing())
  expect_refusal(predict(rec, data.frame(age = "40", job = "clerk")), "type", "`age`")
  expect_refusal(predict(rec, data.frame(age = 40, job = 1)), "type", "`job`")
  expect_false(anyNA(predict(rec, data.frame(age = NA, job = NA))))
  expect_refusal(predict(rec, mixed_table(), trainig = TRUE), "argument", "trainig")
})

coded_table <- function(codes, n = 400) {
  withr::local_seed(3)
  data <- data.frame(branch = rep_len(codes, n), x = round(stats::rnorm(n), 2))
  data$y <- stats::rbinom(n, 1, match(data$branch, codes) / (length(codes) + 1))
  data
}

test_that("numbers are the codes that spell them, whatever reads the column", {
  data <- coded_table(c("007", "12", "100000", "1.50", "HQ"))
  texts <- data.frame(branch = c("12", "007", "100000", "1.50", NA, "3000000"), x = 0)
  numbers <- transform(texts, branch = c(12, 7, 1e5, 1.5, NA, 3e6))
  own <- function(x, y) {
    fit <- stats::lm(as.double(y) ~ as.integer(branch), x)
    function(x) unname(or_else(stats::predict(fit, x), 0)) / 10
  }
  fits <- list(
    fit_recipe(y ~ ., data, encode_dummy()), fit_recipe(y ~ ., data, encode_target()),
    fit_recipe(y ~ ., data, clean_strings(), impute_missing(), encode_frequency()),
    fit_recipe(y ~ ., transform(data, branch = factor(branch)), bin_woe()),
    fit_scorecard(y ~ branch, data, penalty = 0), fit_model(y ~ ., data),
    fit_model(y ~ ., data, model = own)
  )
  for (fit in fits) expect_identical(predict(fit, numbers), predict(fit, texts))
})

test_that("numbers that cannot be placed among the codes are refused", {
  given <- function(codes, branch, step = encode_frequency()) {
    predict(fit_recipe(y ~ branch, coded_table(codes), step), data.frame(branch = branch))$branch
  }
  expect_refusal(given(c("007", "7", "8"), 7), "ambiguous", "007")
  expect_equal(given(c("007", "7", "8", "9"), 8L), 0.25)
  expect_refusal(given(c("a", "b"), 1), "type", "`branch`")
  expect_refusal(given(c("007", "8"), 7, encode_hash()), "type", "path")
  expect_refusal(given(c("9007199254740993", "8"), 9007199254740993), "type", "too long")
  skip_if_not_installed("bit64")
  long <- c("9007199254740993", "9007199254740992")
  expect_equal(given(long[c(1, 1, 1, 2)], bit64::as.integer64(long)), c(0.75, 0.25))
})

test_that("every spelling of a truth value stands for every other, in the outcome too", {
  data <- coded_table(c(FALSE, TRUE))
  spellings <- list(
    identity, as.double, as.integer, function(x) ifelse(x == 1, "True", "False"),
    function(x) factor(ifelse(x == 1, "TRUE", "FALSE"))
  )
  spelled <- function(spell) transform(data, branch = spell(branch), y = spell(y == 1))
  for (spell in spellings) {
    first <- spelled(spell)
    card <- fit_scorecard(y ~ branch, first, event = spell(TRUE))
    for (later in lapply(spellings, spelled)) {
      expect_identical(gains_table(card, later), gains_table(card, first))
      expect_equal(predict(update(card, later), first), predict(card, first))
    }
  }
  rec <- fit_recipe(y ~ branch, data, encode_frequency())
  expect_refusal(predict(rec, data.frame(branch = 2)), "type", "`branch`")
})

test_that("training rows are known again when their outcome is spelled another way", {
  data <- coded_table(as.character(1:40))[c("branch", "y")]
  rec <- fit_recipe(y ~ ., data, encode_target())
  later <- transform(data[400:1, ], y = y == 1, branch = as.integer(branch))
  expect_identical(predict(rec, later)$branch, predict(rec, data[400:1, ])$branch)
})
