test_that("a shift restores the event rate after undersampling", {
  data <- portfolio(40000)
  balanced <- sample_rows(data, c(`0` = 4000, `1` = 4000), by = y)
  card <- fit_scorecard(y ~ age + debt + job, balanced)
  shifted <- shift_event_rate(card, to = mean(data$y))
  expect_near(mean(predict(shifted, data)), mean(data$y), 0.005)
  expect_equal(predict(shifted, data), shift_event_rate(predict(card, data), 0.5, mean(data$y)))
  expect_equal(predict(shift_event_rate(shifted, to = 0.5), data), predict(card, data))
  expect_equal(
    shift_event_rate(cbind(a = .5, b = .5), c(1, 1), c(b = 1, a = 3)), cbind(a = .75, b = .25)
  )
})

data <- portfolio(2000, seed = 7)
data$y[data$age < 24] <- NA
on_scale <- function(risk) 500 + 40 * log2((1 - risk) / risk / 10)
fit <- function(...) {
  fit_scorecard(y ~ age + debt + job, data, base_score = 500, base_odds = 10, pdo = 40, ...)
}

test_that("points follow a shift or a long-run rate, and so does the record of the scores", {
  for (method in c("joint", "woe")) {
    card <- fit(whole_points = FALSE, method = method)
    long_run <- calibrate_to_rate(card, data, 0.03, weights = age)
    expect_equal(weighted.mean(predict(long_run, data), data$age), 0.03, tolerance = 1e-10)
    for (moved in list(long_run, shift_event_rate(card, to = 0.6))) {
      expect_equal(predict(moved, data, "points"), on_scale(predict(moved, data)))
      expect_identical(predict(moved, data, "terms"), predict(card, data, "terms"))
      expect_equal(gains_table(moved), gains_table(moved, data))
      expect_equal(monitor(moved, data)$periods$psi, 0)
    }
  }
})

test_that("the moved points reach the exports, until the card is fitted again", {
  card <- fit()
  moved <- calibrate_to_rate(card, data, 0.02)
  base <- round(on_scale(plogis(coef(moved)[[1]])))
  expect_gt(base, tidy(card)$points[[1]] + 100)
  path <- withr::local_tempfile()
  write_card(moved, path, tests = NULL)
  expect_equal(read_data(path)$points[[1]], base)
  write_pmml(moved, path)
  expect_match(readLines(path), sprintf("initialScore=\"%d", base), all = FALSE)
  write_recipe(moved, path)
  expect_identical(read_recipe(path), moved)
  expect_output(print(moved), "Shifted: .* to 2%")
  expect_message(refit <- update(moved, data), "shift", class = "prepline_message_calibrator")
  expect_identical(refit, card)
})

test_that("under a calibrator only the probabilities move, and the card says so", {
  later <- portfolio(1000, seed = 8)
  card <- fit()
  card <- attach_calibrator(card, fit_calibrator(later$y, predict(card, later), "beta"))
  expect_message(moved <- calibrate_to_rate(card, later, 0.05), "points did not")
  expect_equal(mean(predict(moved, later)), 0.05)
  expect_identical(tidy(moved), tidy(card))
  expect_output(print(moved), "odds before that calibration")
})

test_that("a saved card's shift moves into its points when it is shifted again", {
  stored <- readRDS(test_path("fixtures", "format-1.rds"))
  again <- shift_event_rate(stored$cases$card.shifted$fit, to = 0.1)
  direct <- shift_event_rate(stored$cases$card.default$fit, to = 0.1)
  expect_equal(coef(again), coef(direct))
  expect_identical(tidy(again), tidy(direct))
  expect_null(again$calibrator)
})

test_that("a card for a number has no event rate to move", {
  card <- fit_scorecard(age ~ twice, transform(data, twice = 2 * age))
  expect_refusal(shift_event_rate(card, to = 0.1), "outcome")
  expect_refusal(calibrate_to_rate(card, data, 0.1), "outcome")
})

test_that("a card that was read is calibrated only if its scale is known", {
  path <- withr::local_tempfile(fileext = ".csv")
  write_card(fit(), path, tests = NULL)
  expect_refusal(calibrate_to_rate(read_card(path), data, 0.05), "unknown", "scale")
  card <- read_card(path, base_score = 500, base_odds = 10, pdo = 40)
  moved <- calibrate_to_rate(card, data, 0.05)
  expect_equal(mean(predict(moved, data)), 0.05)
  expect_equal(predict(moved, data, "points"), on_scale(predict(moved, data)))
  expect_refusal(shift_event_rate(card, to = 0.05), "unknown", "reference rows")
  expect_refusal(gains_table(card, data), "unknown", "reference rows")
  expect_refusal(infer_rejects(card, data), "unknown", "not fitted")
})

test_that("a card that allows for rejects is not shifted from the accepted rows' rate", {
  data <- portfolio(2000)
  data$y[data$age < 30] <- NA
  card <- suppressMessages(infer_rejects(fit_scorecard(y ~ age + job, data), data))$card
  expect_refusal(shift_event_rate(card, to = 0.02), "inference", "from")
})
