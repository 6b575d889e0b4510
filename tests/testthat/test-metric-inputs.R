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

test_that("every metric, curve and test takes hardhat's weights", {
  skip_if_not_installed("hardhat")
  x <- random_scores(1)
  y <- as.integer(x$truth) - 1
  names <- grep("^(metric|curve|test)_", getNamespaceExports("prepline"), value = TRUE)
  for (name in c(names, "confusion_table", "best_threshold", "decompose_score", "fit_calibrator")) {
    f <- get(name)
    if (!"weights" %in% names(formals(f)) || names(formals(f))[[1]] != "truth") next
    extra <- list(training = cars$dist, benchmark = rev(x$prob), second = rev(x$prob), grade = y)
    extra$guard <- 0.1
    if (name == "curve_profit") extra$profit <- c(good = 1, bad = -4)
    extra <- extra[intersect(names(extra), names(formals(f)))]
    call <- function(w) do.call(f, c(list(y, x$prob, weights = w), extra))
    expect_equal(call(hardhat::frequency_weights(x$weights)), call(x$weights), label = name)
    expect_equal(call(hardhat::importance_weights(x$weights)), call(x$weights / 7), label = name)
  }
})
