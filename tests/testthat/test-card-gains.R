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
