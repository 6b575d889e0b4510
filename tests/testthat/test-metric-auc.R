test_that("AUC equals a count of pairs, with ties and weights", {
  withr::local_seed(1)
  for (digits in c(0, 1, 8)) {
    truth <- rbinom(400, 1, 0.3)
    score <- c(-Inf, Inf, round(rnorm(398) + truth[-(1:2)], digits))
    weights <- runif(400, 1, 3)
    pairs <- outer(score[truth == 1], score[truth == 0], function(a, b) (a > b) + (a == b) / 2)
    expect_equal(metric_auc(truth, score), mean(pairs))
    expect_equal(
      metric_auc(truth, score, weights),
      weighted.mean(pairs, outer(weights[truth == 1], weights[truth == 0]))
    )
  }
})

test_that("real scores give the published figures", {
  credit <- read_shared("Give_me_some_credit.csv")
  expect_equal(metric_auc(credit[[1]], credit[[2]]), 0.8641874114, tolerance = 1e-9)
})

test_that("large counts, direction and ties are exact", {
  expect_identical(metric_auc(rep(0:1, each = 50000), 1:100000), 1)
  expect_identical(metric_auc(c(1, 1, 0, 0), 1:4), 0)
  expect_identical(metric_auc(c(1, 0, 0, 0), rep(0.5, 4)), 0.5)
})

test_that("every type of truth agrees once the event is named", {
  score <- c(0.1, 0.6, 0.4, 0.9)
  words <- c("no", "no", "yes", "yes")
  expect_identical(metric_auc(words == "yes", score), 0.75)
  expect_identical(metric_auc(factor(words), score), 0.75)
  expect_identical(metric_auc(factor(words, c("yes", "no")), score, event = "yes"), 0.75)
  expect_identical(metric_auc(c(0, 0, 1, 1), score, event = 0), 0.25)
  expect_refusal(metric_auc(words, score), "event")
})

test_that("bad input is refused", {
  expect_refusal(metric_auc(c(1, 1), 1:2), "outcome", "both")
  expect_refusal(metric_auc(c(0.2, 0.5, 0.9), c(0, 1, 1)), "outcome", "more than two")
  expect_refusal(metric_auc(0:1, 1:3), "argument", "score")
  expect_refusal(metric_auc(c(0, 1, NA), 1:3), "missing", "na_rm")
  expect_identical(metric_auc(c(0, 1, NA, 0), c(1, 2, 3, NA), na_rm = TRUE), 1)
})
