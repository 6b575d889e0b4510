test_that("formulas add and remove columns in order", {
  predictors <- function(formula) fit_recipe(formula, mtcars[1:4])$outputs
  expect_identical(predictors(mpg ~ .), c("cyl", "disp", "hp"))
  expect_identical(predictors(mpg ~ . - (cyl + hp)), "disp")
  expect_identical(predictors(mpg ~ hp + cyl), c("hp", "cyl"))
  expect_identical(predictors(~ . - hp + hp - mpg), c("cyl", "disp", "hp"))
  expect_refusal(predictors(mpg ~ log(hp)), "formula", "log")
  expect_refusal(predictors(mpg ~ mpg + hp), "formula", "mpg")
  expect_refusal(predictors(mpg ~ . - typo), "absent", "typo")
  expect_refusal(fit_recipe(mtcars, mpg ~ .), "argument", "before the data")
})

test_that("wide tables fit and refit", {
  wide <- withr::with_seed(1, as.data.frame(matrix(rnorm(5 * 6000), 5)))
  rec <- fit_recipe(V1 ~ ., wide, scale_columns())
  expect_equal(predict(update(rec, wide), wide)$V6000, c(scale(wide$V6000)))
})

test_that("weight and fold columns never belong to the dot", {
  data <- transform(mixed_table()[c("job", "y")], w = 2, part = 1:3)
  part <- 99
  recipes <- list(
    fit_recipe(y ~ ., data, encode_target(folds = part), weights = w),
    fit_recipe(y ~ ., data, encode_target(folds = "part"), weights = "w"),
    fit_recipe(y ~ . - part, data, weights = data[["w"]] / mean(w)),
    fit_recipe(y ~ ., data, encode_target(group = part, folds = 3), weights = data$w)
  )
  for (rec in recipes) expect_named(apply_to(rec, data), c("job", "y"))
})

test_that("bad weights and tables are refused", {
  data <- data.frame(x = 1:3, y = c(0, 1, 1))
  for (weights in list(c(1, NA, 1), c(1, -1, 1), c(0, 0, 0), c(1, Inf, 1))) {
    expect_refusal(fit_recipe(y ~ x, data, weights = weights), "weights")
  }
  expect_refusal(fit_recipe(y ~ x, data, weights = 1:2), "argument", "3 rows")
  expect_refusal(fit_recipe(y ~ x, data[0, ]), "empty")
  expect_refusal(fit_recipe(y ~ ., cbind(data, data["x"])), "names", "`x`")
  expect_refusal(fit_recipe(y ~ ., as.list(data)), "argument", "data frame")
  garbled <- data.frame(x = rawToChar(as.raw(c(0xcc, 0xe8, 0xf0))))
  Encoding(garbled$x) <- "UTF-8"
  expect_refusal(fit_recipe(~x, garbled, merge_rare()), "encoding", "`x`")
})

test_that("the event follows glm() unless it is named, whatever the row order", {
  data <- from_counts(c("a", "b"), c(40, 10), c(10, 40))
  woe <- function(y, rows = 1:100, ...) {
    data$y <- y
    table <- step_table(data[rows, ], bin_woe(smoothing = 0), ...)
    table$woe[table$bin == "b"]
  }
  words <- c("good", "bad")[data$y + 1]
  expect_equal(woe(data$y), log(4))
  expect_equal(woe(data$y == 1), log(4))
  expect_equal(woe(factor(words, c("unused", "good", "bad"))), log(4))
  expect_equal(woe(words, event = "bad"), log(4))
  expect_equal(woe(words, 100:1, event = "bad"), log(4))
  expect_equal(woe(words, event = "good"), -log(4))
  expect_equal(woe(data$y + 1, event = 2), log(4))
  expect_refusal(woe(words), "event", "\"bad\" or \"good\"")
  expect_refusal(woe(data$y + 1), "event")
  expect_refusal(woe(words, event = "Bad"), "event", "never")
  expect_refusal(woe(1:100, event = 1), "event", "two values")
})

test_that("rows without an outcome are left out and counted", {
  data <- mixed_table()
  gaps <- transform(data, y = replace(y, 1:50, NA))
  expect_equal(step_table(gaps, bin_woe()), step_table(data[-(1:50), ], bin_woe()))
  expect_output(print(fit_recipe(y ~ ., gaps)), "missing in 50 rows")
})

test_that("later steps learn from what earlier ones give", {
  data <- mixed_table()
  plan <- list(impute_missing(), list(merge_rare(), encode_dummy(region)), scale_columns())
  stepwise <- Reduce(function(data, step) {
    predict(fit_recipe(y ~ ., data, step), data)
  }, list(impute_missing(), merge_rare(), scale_columns(), encode_dummy(region)), data)
  expect_equal(predict(fit_recipe(y ~ ., data, plan), data), stepwise)
  expect_identical(names(stepwise)[5:8], c("job", "region_north", "region_east", "grade"))
})

test_that("selections see current types and values, and pass over dropped columns", {
  data <- mixed_table()
  taken <- function(...) unique(tidy(fit_recipe(y ~ ., data, ...), 2)$column)
  expect_identical(
    taken(merge_rare(job), encode_dummy(where(is.factor))), c("job", "region", "grade")
  )
  expect_identical(taken(impute_missing(job), impute_missing(where(anyNA))), c("amount", "owner"))
  expect_identical(taken(drop_nzv(), scale_columns(age, stuck)), "age")
  expect_refusal(taken(drop_nzv(), scale_columns(typo)), "selection")
  expect_refusal(taken(drop_nzv(), scale_columns(y)), "outcome")
  expect_refusal(taken(drop_nzv(), scale_columns(job)), "type", "`job`")
})

test_that("update() refits the same steps and keeps the event", {
  first <- transform(mixed_table(), y = factor(y), w = age)
  second <- transform(mixed_table(seed = 2), y = factor(y, 1:0), w = age)
  fit <- function(data, ...) {
    fit_recipe(y ~ . - twin, data, bins = bin_woe(where(is.numeric)), weights = w, ...)
  }
  expect_identical(update(fit(first), cbind(second, more = 1)), fit(second, event = "1"))
  expect_identical(update(fit_recipe(y ~ job + age, first), first)$outputs, c("job", "age"))
  by_vector <- fit_recipe(y ~ ., first, weights = rep(2, 600))
  expect_refusal(update(by_vector, second), "weights")
  expect_false(update(by_vector, second, weights = NULL)$weights)
})

test_that("steps are addressed by position, function or name", {
  rec <- fit_recipe(mpg ~ ., mtcars, scale_columns(hp), mass = scale_columns(wt), drop_nzv())
  expect_identical(tidy(rec, "mass"), tidy(rec, 2))
  expect_identical(tidy(rec, "drop_nzv"), tidy(rec, 3))
  expect_refusal(tidy(rec, "scale_columns"), "step", "1 and 2")
  expect_refusal(tidy(rec, 4), "step")
})

test_that("printing and common mistakes read well", {
  data <- mixed_table()
  expect_snapshot(fit_recipe(y ~ ., data, drop_nzv(), merge_chaid(job), bins = bin_woe(score)))
  expect_snapshot(error = TRUE, {
    fit_recipe(y ~ ., data, bin_woe)
    fit_recipe(y ~ ., data, drop_nzv(), weight = 1:600)
    fit_recipe(y ~ ., data, drop_nzv(freqcut = 3))
    fit_recipe(y ~ ., data, bin_woe(max_bins = 0))
    fit_recipe(y ~ ., data, encode_dummy(age))
    fit_recipe(~., data, bin_woe())
    fit_recipe(y ~ ., data, merge_chaid(job), encode_target(job))
  })
})

test_that("a forked process can fit after a threaded fit", {
  skip_on_os("windows")
  data <- mixed_table(30000)
  fit <- function(...) tidy(fit_recipe(y ~ ., data, bin_woe()), 1)
  expected <- fit()
  expect_identical(parallel::mclapply(1:2, fit, mc.cores = 2), list(expected, expected))
})

test_that("a long job shows its progress unless prepline is quiet", {
  withr::local_options(cli.dynamic = TRUE, cli.progress_handlers_only = "cli")
  long_job <- function() {
    advance <- progress_bar("Working", 2)
    environment(advance)$shown <- -Inf
    advance(1)
  }
  expect_match(capture_messages(long_job()), "Working.*50%", all = FALSE)
  withr::local_options(prepline.quiet = TRUE)
  expect_silent(long_job())
})
