test_that("DeLong's interval and test follow the worked example", {
  result <- on_worked(test_auc, rep(c(1, .8, .6, .4, .2), c(1, 9, 5, 3, 2)))
  expect_near(result$std_error[1:2]^2, c(.00764621663, .00560290404), 1e-10)
  expect_near(result[1, c("conf_low", "conf_high")], c(.693199, 1))
  expect_near(result[3, c("statistic", "p_value")], c(.205350, .837299))
  expect_identical(on_worked(test_auc, worked$score)$p_value[[3]], 1)
  expect_identical(test_auc(c(0, 0, 1), 1:3)$std_error, NA_real_)
})

test_that("random cases agree with pROC, and weights act as repeated rows", {
  skip_if_not_installed("pROC")
  for (seed in 1:3) {
    x <- random_scores(seed)
    other <- x$prob + random_scores(seed + 10)$prob
    at <- rep(seq_along(other), x$weights)
    roc <- function(score) pROC::roc(x$truth[at], score[at], direction = "<", quiet = TRUE)
    result <- test_auc(x$truth, x$prob, other, x$weights)
    expect_near(result[1, c(4, 2, 5)], c(pROC::ci.auc(roc(x$prob))), 1e-10)
    expect_equal(result$p_value[[3]], pROC::roc.test(roc(x$prob), roc(other))$p.value)
  }
  gappy <- test_auc(x$truth, x$prob, replace(other, 1, NA), na_rm = TRUE)
  expect_identical(gappy, test_auc(x$truth[-1], x$prob[-1], other[-1]))
})

test_that("models given as a list keep their names", {
  scores <- list(light = -mtcars$wt, frugal = mtcars$mpg)
  paired <- test_auc(mtcars$am, scores)
  expect_identical(paired$term, c("light", "frugal", "difference"))
  expect_equal(paired[-1], test_auc(mtcars$am, scores$light, scores$frugal)[-1])
  expect_equal(metric_all(mtcars$am, scores)$frugal, metric_all(mtcars$am, mtcars$mpg)$value)
  expect_refusal(test_auc(mtcars$am, scores, mtcars$hp), "argument", "two models")
})
