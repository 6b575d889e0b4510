calibrated_card <- function(data = portfolio(3000)) {
  card <- fit_scorecard(y ~ age + score, transform(data, score = debt)[1:2000, ])
  later <- transform(data, score = debt, id = seq_along(y))[-(1:2000), -1]
  calibrator <- fit_calibrator(later$y, predict(card, later), "isotonic")
  list(plain = card, card = attach_calibrator(card, calibrator), fit = calibrator, rows = later)
}

test_that("a card's probabilities pass through its calibrator, until it is refitted", {
  x <- calibrated_card()
  expect_identical(predict(x$card, x$rows), predict(x$fit, predict(x$plain, x$rows)))
  expect_identical(predict(x$card, x$rows, "points"), predict(x$plain, x$rows, "points"))
  expect_equal(monitor(x$card, x$rows)$periods$expected, mean(x$rows$y))
  expect_output(print(x$card), "isotonic")
  path <- withr::local_tempfile()
  write_recipe(x$card, path)
  expect_identical(read_recipe(path), x$card)
  expect_message(refit <- update(x$card, x$rows), class = "prepline_message_calibrator")
  expect_identical(refit, update(x$plain, x$rows))
  on_points <- fit_calibrator(x$rows$y, predict(x$plain, x$rows, "points"))
  expect_refusal(attach_calibrator(x$plain, on_points), "argument", "probabilities")
  backwards <- fit_calibrator(x$rows$y == 0, predict(x$plain, x$rows))
  expect_refusal(attach_calibrator(x$plain, backwards), "argument", "reverse")
  expect_refusal(attach_calibrator(x$card, x$fit), "argument", "already")
})

for_each_dialect("a calibrated card gives in SQL what it gives in R", function(dialect) {
  x <- calibrated_card()
  result <- run_sql(as_sql(x$card, upload(x$rows, dialect), dialect, keep = "id"), dialect)
  expect_equal(result$probability[order(result$id)], predict(x$card, x$rows))
})

test_that("calibrate fits the calibrator to out-of-fold predictions, with weights and groups", {
  data <- transform(undersampled(), client = rep(1:200, 3))
  fit <- function(data, ...) fit_scorecard(y ~ ., data, weights = w, group = client, ...)
  folds <- list(count = 5, seed = 1, group = "client", is_key = TRUE)
  fold <- prepline:::assign_folds(folds, data, 600)
  risk <- unsplit(lapply(1:5, function(k) predict(fit(data[fold != k, ]), data[fold == k, ])), fold)
  calibrator <- fit_calibrator(data$y, risk, "beta", data$w)
  card <- fit(data, calibrate = "beta")
  expect_equal(predict(card, data), predict(calibrator, predict(fit(data), data)))
  expect_identical(tidy(card), tidy(fit(data)))
  expect_refusal(fit(data, calibrate = "magic"), "argument")
})

test_that("a card's own calibrator is fitted again by every refit, until it is removed", {
  withr::local_options(prepline.quiet = TRUE)
  data <- transform(undersampled(1200), month = rep(1:4, each = 300))
  later <- transform(undersampled(1200, seed = 2), month = rep(5:8, each = 300))
  fit <- function(data) fit_scorecard(y ~ x + z, data, time = month, calibrate = "platt")
  card <- fit(data)
  path <- withr::local_tempfile(fileext = ".json")
  write_recipe(card, path)
  expect_equal(predict(update(read_recipe(path), later), data), predict(fit(later), data))
  refits <- list(
    update(card, later, refit = "coefficients"), update(card, later, refit = "intercept"),
    edit_bins(card, data, x, cuts = 0:1)
  )
  for (refit in refits) {
    expect_s3_class(refit$calibrator, "prepline_calibrator")
    expect_false(identical(refit$calibrator, card$calibrator))
  }
  expect_null(update(attach_calibrator(card, NULL), later)$calibrator)
})

test_that("a card that ranks no better than chance is left uncalibrated", {
  data <- data.frame(y = rep(0:1, 100), x = rep(1:100, each = 2))
  expect_warning(
    card <- fit_scorecard(y ~ x, data, force = x, calibrate = "isotonic"),
    class = "prepline_warning_calibrator"
  )
  expect_null(card$calibrator)
})

test_that("a calibrator from the card's own training rows is refused, in any order", {
  data <- transform(portfolio(1200, seed = 9), w = rep(1:3, 400))
  data$y[1:100] <- NA
  rows <- data[1200:101, ]
  joint <- fit_scorecard(y ~ age + debt, data, weights = w)
  classic <- fit_scorecard(y ~ age + debt, data, weights = w, method = "woe")
  attach <- function(card, risk) {
    attach_calibrator(card, fit_calibrator(rows$y, risk, weights = rows$w))
  }
  for (card in list(joint, classic, shift_event_rate(joint, to = 0.02))) {
    expect_refusal(attach(card, predict(card, rows)), "leak", "own training rows")
  }
  is_odd <- seq_len(1100) %% 2 == 1
  from <- function(part) predict(update(classic, rows[part, ]), rows)
  out_of_fold <- ifelse(is_odd, from(!is_odd), from(is_odd))
  expect_s3_class(attach(classic, out_of_fold)$calibrator, "prepline_calibrator")
})
