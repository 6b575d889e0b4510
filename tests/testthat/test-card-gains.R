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
