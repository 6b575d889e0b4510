data <- portfolio()
card <- portfolio_card(data)

test_that("the gains table agrees with direct counts", {
  score <- predict(card, data, "points")
  gains <- gains_table(card, data)
  expect_identical(gains, gains_table(card))
  expect_identical(nrow(gains), 10L)
  over_cutoffs <- function(f) vapply(gains$cutoff, function(cutoff) f(score >= cutoff), 0)
  expect_equal(gains$approval_rate, over_cutoffs(mean))
  expect_equal(gains$bad_rate, over_cutoffs(function(approved) mean(data$y[approved])))
  every <- gains_table(card, data, cutoffs = score)
  ks <- suppressWarnings(ks.test(score[data$y == 0], score[data$y == 1]))$statistic[[1]]
  expect_equal(c(max(every$ks), card$statistics$ks), c(ks, ks))
  expect_equal(weighted.mean(gains$lift, gains$n), 1)
})

test_that("a card that was fitted with a vector of weights asks for them where they matter", {
  data <- undersampled()
  card <- fit_scorecard(y ~ x, data[c("x", "y")], weights = data$w)
  expect_refusal(gains_table(card, data), "weights", "weights = NULL")
  expect_refusal(monitor(card, data[1:200, ]), "weights")
  expect_equal(gains_table(card, data, weights = w), gains_table(card))
  expect_equal(sum(gains_table(card, data, weights = NULL)$events), 300)
  population <- data[data$y == 0 | seq_len(600) < 16, ]
  expect_equal(sum(gains_table(card, population)$n), nrow(population))
})

test_that("rows with no outcome count as applicants, but not in the event rates", {
  data$y[data$debt > 0.6] <- NA
  score <- predict(card, data, "points")
  gains <- gains_table(card, data, bands = 5)
  over_cutoffs <- function(f) vapply(gains$cutoff, function(cutoff) f(score >= cutoff), 0)
  expect_equal(gains$approval_rate, over_cutoffs(mean))
  expect_equal(cumsum(gains$known), over_cutoffs(function(x) sum(!is.na(data$y[x]))))
  expect_equal(gains$bad_rate, over_cutoffs(function(x) mean(data$y[x], na.rm = TRUE)))
})

test_that("a card for a number has the gains of its mean", {
  data <- transform(data[1:1500, ], loss = ifelse(debt > 0.9, NA, age + 10 * noise))
  card <- fit_scorecard(loss ~ age + debt, data)
  score <- predict(card, data, "points")
  gains <- gains_table(card, data, bands = 4)
  means <- vapply(gains$cutoff, function(x) mean(data$loss[score >= x], na.rm = TRUE), 0)
  expect_equal(gains$bad_rate, means)
  expect_equal(gains_table(card, bands = 4), gains)
})
