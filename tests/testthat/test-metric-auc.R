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
  expect_equal(metric_ks(credit[[1]], credit[[2]]), 0.5760052320, tolerance = 1e-9)
  expect_equal(metric_brier(credit[[1]], credit[[2]]), 0.0495509448, tolerance = 1e-9)
})

test_that("large counts, direction and ties are exact", {
  expect_identical(metric_auc(rep(0:1, each = 50000), 1:100000), 1)
  expect_identical(metric_auc(c(1, 1, 0, 0), 1:4), 0)
  expect_identical(metric_auc(c(1, 0, 0, 0), rep(0.5, 4)), 0.5)
})

test_that("the worked examples hold", {
  cases <- list(
    list(c(1, 1, 1, 1, 1, 0), c(.45, .43, .38, .36, .33, .30), 1),
    list(rep(1:0, each = 3), c(.45, .40, .38, .35, .33, .30), 1),
    list(rep(1:0, each = 10), rep(c(1, 0, .25), c(5, 5, 10)), .5),
    list(rep(1:0, each = 5), c(9:5, 5:1), .98), list(c(0, 0, 1, 1), c(.999, 0, .199, .144), .5),
    list(c(0, 0, 1, 1), c(.165, .5, .5, .835), .875), list(c(1, 0, 1, 0), c(.9, .9, .5, .1), .625),
    list(c(0, 0, 0, 1, 1), c(.1, .4, .5, .2, .8), 2 / 3)
  )
  for (case in cases) expect_equal(metric_auc(case[[1]], case[[2]]), case[[3]])
  expect_equal(
    c(on_worked(metric_auc), on_worked(metric_auc, worked$weights)), c(83 / 96, 434 / 473)
  )
  expect_near(c(on_worked(metric_gini), on_worked(metric_ks)), c(.729167, 17 / 24))
  precision <- function(...) on_worked(metric_average_precision, ...)
  expect_near(
    c(precision(), precision(method = "trapezoid"), precision(worked$weights)),
    c(.836806, .825546, .798163)
  )
  expect_near(metric_average_precision(worked$truth, replace(worked$score, 4, .88)), .805556)
  expect_identical(metric_all(c(1, 0, 0, 0), rep(0.5, 4))$value[c(1, 3, 4)], c(0.5, 0, 0.25))
})

test_that("several classes follow the worked example", {
  truth <- c(0, 2, 0, 1, 2, 0)
  prob <- cbind(
    c(.6837, .2163, .6363, .1968, .7056, .5612), c(.0543, .3992, .0999, .4210, .0134, .0122)
  )
  prob <- cbind(prob, 1 - rowSums(prob))
  auc <- function(...) metric_auc(truth, prob, ...)
  expect_near(c(auc(), auc(average = "weighted")), c(.763889, .708333))
  expect_near(auc(c(1, 2, 1, 2, 1, 3), average = "weighted"), .742857)
  expect_near(
    c(auc(method = "pairs"), auc(method = "pairs", average = "weighted")), c(.777778, .763889)
  )
  named <- stats::setNames(as.data.frame(prob[, 3:1]), paste0(".pred_", 2:0))
  expect_identical(metric_auc(truth, named), auc())
  expect_refusal(metric_auc(truth, prob[, 1:2]), "argument", "each class")
})

test_that("a long vector agrees with ranks and ks.test(), on any number of threads", {
  withr::local_seed(1)
  score <- c(rnorm(1e5), round(rnorm(1e5), 1), 1e300, 0, -0)
  truth <- rbinom(length(score), 1, plogis(score))
  expected <- (mean(rank(score)[truth == 1]) - (sum(truth) + 1) / 2) / sum(1 - truth)
  expect_equal(metric_auc(truth, score), expected)
  gap <- suppressWarnings(ks.test(score[truth == 1], score[truth == 0]))$statistic
  expect_equal(metric_ks(truth, score), unname(gap))
  weights <- runif(length(score), 1, 2)
  on <- function(threads) {
    withr::with_options(list(prepline.threads = threads), metric_all(truth, plogis(score), weights))
  }
  expect_identical(on(1), on(3))
})
