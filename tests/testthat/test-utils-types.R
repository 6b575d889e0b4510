for (package in c("bit64", "haven", "hms")) skip_if_not_installed(package)

wide_ids <- function(offsets) bit64::as.integer64("9007199254740992") * 64L + offsets

test_that("special classes become plain, and other columns are left alone", {
  expect_identical(plain_column(bit64::as.integer64(c(-3, NA, 2^52))), c(-3, NA, 2^52))
  coded <- haven::labelled_spss(c(1, 8, 97, 99, NA), na_values = 8, na_range = c(97, Inf))
  expect_identical(plain_column(coded), c(1, NA, NA, NA, NA))
  expect_identical(plain_column(as.difftime(2L, units = "hours")), .difftime(7200, "secs"))
  expect_identical(plain_column(hms::hms(5, 1)), .difftime(65, "secs"))
  expect_identical(plain_column(data.table::as.ITime("00:01:05")), 65L)
  columns <- list(factor("a"), Sys.Date(), I(list(1)), matrix(1:4, 2), NULL)
  expect_identical(made_plain(columns), columns)
})

test_that("wide integers are numbers to steps, models and profiles, without a warning", {
  data <- data.frame(day = 1:40, y = sin(1:40))
  data$x <- bit64::as.integer64(c(-20:-1, 1:20)) * bit64::as.integer64(2^55)
  plain <- transform(data, x = c(-20:-1, 1:20) * 2^55)
  results <- function(data) {
    model <- function(x, y) function(new) new$x / 2^60
    list(
      added(data, add_lags(x, time = day), add_group_stats(x, by = day)), profile_data(data),
      profile_pairs(data, min = 0), metric_auc(data$y > 0, data$x), metric_mae(data$x, data$y),
      tidy(cross_validate(y ~ x, data)), predict(fit_model(y ~ x, data, model = model), data)
    )
  }
  expect_equal(expect_no_warning(results(data)), results(plain))
})

test_that("wide integers are exact as groups and folds", {
  withr::local_seed(1)
  data <- data.frame(x = sample(letters[1:4], 90, TRUE), y = rnorm(90), k = rep(1:9, 10))
  data$id <- wide_ids(data$k)
  text <- transform(data, id = as.character(id))
  results <- function(data) {
    codes <- function(step) predict(fit_recipe(y ~ x, data, step), data, training = TRUE)$x
    list(
      codes(encode_target(folds = id)), codes(encode_target(group = id)),
      added(data, add_group_stats(k, by = id), formula = ~ k + id),
      tidy(cross_validate(y ~ x, data, group = id)),
      tidy(cross_validate(y ~ x, data, splits = split_folds(id))),
      suppressMessages(remove_duplicates(data, id))$k
    )
  }
  expect_equal(expect_no_warning(results(data)), results(text))
})

test_that("64-bit integers are read when bit64 is not loaded", {
  skip_if_not_installed("callr")
  data <- data.frame(x = bit64::as.integer64(c(-2, 5, 5, 9)), y = c(0, 1, 1, 1))
  got <- callr::r(args = list(data), function(data) {
    list(
      prepline::metric_mae(data$x, data$y), prepline::metric_auc(data$y, data$x),
      prepline::metric_mae(data$y, numeric(4), weights = prepline::sampling_weights(1:4)),
      prepline::profile_data(data)$mean[[1]], prepline::remove_duplicates(data)$x
    )
  })
  expect_equal(got[1:4], list(4.5, 1, 0.9, 4.25))
  expect_identical(got[[5]], data$x[-3])
})

test_that("declared missing codes count in outcomes and metrics", {
  truth <- haven::labelled_spss(c(0, 1, 9, 1, 0), na_values = 9)
  expect_identical(metric_auc(truth, c(1, 2, 3, 4, 3), na_rm = TRUE), 0.75)
  expect_identical(metric_mae(truth, numeric(5), na_rm = TRUE), 0.5)
  expect_identical(fit_recipe(y ~ x, data.frame(x = 1:5, y = truth))$outcome$n_missing, 1)
})

test_that("a model gets dates and lengths of time as it did in training", {
  data <- data.frame(day = as.Date("2024-01-01") + 0:9, y = 1:10)
  data$wait <- as.difftime(1:10, units = "days")
  model <- function(x, y) function(new) as.double(new$day) + as.double(new$wait)
  fit <- fit_model(y ~ ., data, model = model)
  later <- transform(data, day = as.POSIXct(paste(day, "01:00"), "Asia/Tokyo"))
  units(later$wait) <- "hours"
  expect_identical(predict(fit, later), predict(fit, data))
})

test_that("history may have dates where the rows have times, in any zone", {
  data <- data.frame(day = as.Date("2024-01-01") + 0:19, x = 1:20)
  rec <- fit_recipe(~., data[1:5, ], add_lags(x, time = day))
  for (zone in c("America/New_York", "Asia/Tokyo")) {
    timed <- transform(data, day = as.POSIXct(paste(day, "01:00"), zone))
    expect_identical(predict(rec, timed[20, ], history = data[6:19, ])$x_lag_1, 19)
    expect_identical(predict(rec, data[20, ], history = timed[6:19, ])$x_lag_1, 19)
  }
})
