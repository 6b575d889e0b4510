methods <- c("platt", "isotonic", "beta", "temperature", "venn_abers")

test_that("the four-class QPSK experiment is reproduced, and its forest repaired", {
  skip_on_cran()
  skip_if_not_installed("ranger")
  skip_if_not_installed("nnet")
  withr::local_seed(1)
  centres <- cbind(c(-1, -1, 1, 1), c(-1, 1, -1, 1))
  true <- function(r) prop.table(exp(as.matrix(r) %*% t(centres)), 1)
  expect_near(c(true(cbind(0.5, -0.25))), c(.167405, .101536, .455054, .276004))
  class <- sample(4, 1e5, TRUE)
  data <- data.frame(centres[class, ] + rnorm(2e5), y = factor(class))
  parts <- split_data(data)
  error <- function(prob) mean(abs(prob - true(parts$test[1:2])))
  logistic <- nnet::multinom(y ~ X1 * X2 + I(X1^2) + I(X2^2), parts$train, trace = FALSE)
  expect_lt(error(predict(logistic, parts$test, "probs")), .005)
  expect_near(metric_accuracy(parts$test$y, true(parts$test[1:2])), .7079, .01)
  forest <- ranger::ranger(
    y ~ ., parts$train,
    num.trees = 100, min.node.size = 1, probability = TRUE, num.threads = 2, verbose = FALSE
  )
  votes <- predict(forest, parts$test, num.threads = 2)$predictions
  expect_near(error(votes), .08, .01)
  repaired <- function(method, score, new) {
    error(predict(fit_calibrator(parts$train$y, score, method), new))
  }
  for (method in methods) expect_lt(repaired(method, forest$predictions, votes), error(votes))
  expect_lt(repaired("temperature", true(2 * parts$train[1:2]), true(2 * parts$test[1:2])), .005)
})

for (method in methods) {
  test_that(paste(method, "takes weights, awkward scores and JSON"), {
    path <- withr::local_tempfile()
    for (classes in 2:3) {
      x <- random_scores(1, classes = classes)
      fit <- fit_calibrator(x$truth, x$prob, method, x$weights)
      at <- rep(1:300, x$weights)
      repeated <- fit_calibrator(
        x$truth[at], if (classes == 2) x$prob[at] else x$prob[at, ], method
      )
      expect_equal(predict(fit, x$prob), predict(repeated, x$prob), tolerance = 1e-6)
      write_recipe(fit, path)
      expect_identical(read_recipe(path), fit)
      expect_output(print(fit), method)
      expect_draws(plot(fit))
    }
    expect_equal(rowSums(predict(fit, x$prob)), rep(1, 300))
    expect_identical(predict(fit, as.data.frame(x$prob[, 3:1])), predict(fit, x$prob))
    for (score in list(c(0, 0, 1, 1), rep(0.3, 4), 4:1 / 5)) {
      result <- predict(fit_calibrator(c(0, 0, 1, 1), score, method), c(0, 0.3, 1))
      expect_true(all(result >= 0 & result <= 1))
    }
  })

  for_each_dialect(paste(method, "gives in SQL what it gives in R"), function(dialect) {
    for (classes in 2:3) {
      x <- random_scores(1, classes = classes)
      fit <- fit_calibrator(x$truth, x$prob, method)
      score <- rbind(as.matrix(x$prob)[1:40, , drop = FALSE], 0, 1, NA, 0.123)
      new <- data.frame(id = 1:44, s = unname(score))
      sql <- as_sql(fit, upload(new, dialect), dialect, keep = "id", score = names(new)[-1])
      expected <- data.frame(id = 1:44, probability = predict(fit, drop(score)))
      expect_same_rows(
        run_sql(sql, dialect), rlang::set_names(expected, chartr(".", "_", names(expected)))
      )
    }
  })
}
