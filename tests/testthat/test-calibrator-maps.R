estimates <- function(...) tidy(fit_calibrator(...))$estimate

test_that("the parametric maps follow the worked examples", {
  expect_near(on_worked(estimates, scale = "raw"), c(-4.6027, 6.4305), 2e-4)
  expect_near(estimates(c(0, 0, 1, 1), c(-2, -1, 1, 2)), c(0, .6740), 1e-4)
  expect_near(on_worked(estimates, "beta"), c(2.596939, 1.624341, -1.272119), 1e-5)
  expect_near(on_worked(estimates, "temperature"), 1.172158)
  logits <- rbind(c(2, 0, 0), c(0, 3, 1), c(1, 0, 4), c(3, 1, 0), c(0, 2, 0))
  fit <- fit_calibrator(c(0, 1, 0, 0, 2), logits, "temperature")
  expect_near(tidy(fit)$estimate, 2.42796, 1e-5)
  expect_near(metric_log_loss(c(0, 1, 0, 0, 2), predict(fit, logits)), .961822)
})

test_that("the isotonic map follows the worked examples and isoreg()", {
  isotonic <- function(truth, score, at = score, ...) {
    predict(fit_calibrator(truth, score, "isotonic", ...), at)
  }
  expect_equal(on_worked(isotonic, c(.1, .46, .71, .865, .99, NA)), c(0, 1, 5, 10, 12, NA) / 12)
  expect_equal(isotonic(c(0, 0, 1, 0, 1, 1), c(1, 2, 2, 3, 4, 4)), c(0, 1, 1, 1, 3, 3) / 3)
  expect_equal(isotonic(c(1, 1, 0, 0), c(1, 1, 1, 2)), rep(0.5, 4))
  expect_identical(isotonic(c(0, 0, 1, 1), 1:4 / 5, c(0.05, 0.95, -Inf, Inf)), c(0, 1, 0, 1))
  expect_identical(isotonic(c(0, 1, 0, 1), 1:4, weights = c(1, 0, 1, 1)), c(0, 0, 0, 1))
  withr::local_seed(1)
  for (n in c(10, 200, 3000)) {
    score <- sort(rnorm(n))
    truth <- rbinom(n, 1, plogis(score))
    expect_equal(isotonic(truth, score), isoreg(score, truth)$yf)
  }
})

test_that("Venn-Abers equals two isotonic refits", {
  fit <- on_worked(fit_calibrator, "venn_abers")
  expect_equal(predict(fit, c(.1, .55, .72, .8, .95)), c(1 / 7, 1 / 4, 10 / 17, 7 / 11, 4 / 5))
  for (seed in 1:12) {
    x <- random_scores(seed, 10 + 3 * seed)
    probes <- c(-1, 2, unique(x$prob), unique(x$prob) + 1e-9)
    refit <- function(score, class) {
      truth <- c(x$truth == "b", class)
      predict(fit_calibrator(truth, c(x$prob, score), "isotonic", c(x$weights, 1)), score)
    }
    low <- sapply(probes, refit, FALSE)
    high <- sapply(probes, refit, TRUE)
    fit <- fit_calibrator(x$truth, x$prob, "venn_abers", x$weights)
    expect_equal(predict(fit, probes), high / (1 - low + high))
  }
})

test_that("the two-class QPSK experiment falls within its spreads", {
  withr::local_seed(1)
  draw <- function(y = rbinom(20000, 1, 0.5)) list(y = y, u = rnorm(20000, 4 * y - 2, sqrt(2)))
  a <- draw()
  b <- draw()
  true <- function(x) plogis(2 * x$u)
  error <- function(score, ...) {
    mean(abs(predict(fit_calibrator(a$y, score(a), ...), score(b)) - true(b)))
  }
  expect_lt(max(abs(estimates(a$y, a$u) - c(0, 2)) / c(.026, .034)), 3)
  expect_lt(error(function(x) x$u), .005)
  expect_near(error(function(x) x$u, "isotonic"), .008, .002)
  expect_near(estimates(a$y, 4 * a$u, "temperature"), 2, 3 * .034)
  expect_lt(max(abs(estimates(a$y, plogis(a$u), "beta") - c(2, 2, 0)) / c(.13, .12, .18)), 3)
  expect_near(error(true, scale = "raw"), .035, .001)
  expect_lt(error(true), .005)
  expect_lt(metric_ece(b$y, true(b)), .007)
  expect_near(
    metric_all(b$y, true(b))$value[c(1, 3, 5:7)], c(.97725, .8427, .19308, .05776, .92135), .01
  )
})

test_that("smoothing counts the sample's rows, so undersampling only shifts the odds", {
  y <- rep(c(0, 1, 0, 1), c(40, 5, 10, 30))
  score <- rep(c(0.2, 0.7), c(45, 40))
  for (method in c("platt", "venn_abers")) {
    odds <- function(w) qlogis(predict(fit_calibrator(y, score, method, w), c(0.2, 0.7)))
    expect_equal(odds(sampling_weights(50 - 49 * y)), odds(NULL) - log(50), tolerance = 1e-6)
  }
})
