test_that("variance and single-column AUC follow the worked example", {
  data <- data.frame(
    y = 0:1, fold = rep(1:2, each = 4), x1 = c(1, 3, 2, 4, 5, 7, 8, 6), x2 = 5,
    x3 = c(1, 2, 1, 2, 2, 1, 2, 1), x5 = c(1, 5, 3, 2, 2, 6, 4, 7)
  )
  variance <- step_table(data, drop_low_variance(), y ~ . - fold)
  expect_identical(
    variance[c("dropped", "variance")],
    data.frame(dropped = 1:4 == 2, variance = c(5.25, 0, 0.25, 3.9375))
  )
  auc <- step_table(data, drop_unrelated(min_score = 0.5, folds = fold))
  expect_identical(
    auc[c("dropped", "score")], data.frame(dropped = 1:4 < 4, score = c(0.5, 0.5, 0, 0.875))
  )
})

test_that("the default sees a U shape and telling gaps, for every sort of outcome", {
  withr::local_seed(1)
  data <- data.frame(bowl = runif(1500, -2, 2), gaps = rnorm(1500))
  is_gap <- runif(1500) < 0.3
  data$gaps[is_gap] <- NA
  link <- 0.5 * data$bowl^2 + is_gap + rlogis(1500)
  for (y in list(link > 1, link, cut(link, c(-Inf, 0, 2, Inf)))) {
    expect_identical(step_table(cbind(data, y), drop_unrelated())$dropped, c(FALSE, FALSE))
  }
  expect_true(step_table(cbind(data, y = link), drop_unrelated(bowl, method = "f"))$dropped)
})

test_that("noise stays at about the stated level, with sampling weights too", {
  withr::local_seed(2)
  data <- cbind(noise_columns(600, 150), noise_columns(600, 50, function(n) sample(gl(6, 100))))
  names(data) <- paste0("V", 1:200)
  class <- rep(1:3, 200)
  weights <- sampling_weights(c(60, 1, 1)[class])
  for (y in list(class == 1, factor(class), rnorm(600))) {
    for (method in list(NULL, "chi_square", "f")) {
      step <- drop_unrelated(method = method, alpha = 0.05)
      table <- tidy(fit_recipe(y ~ ., cbind(data, y), step, weights = weights), 1)
      expect_lt(mean(!table$dropped), 0.1)
    }
  }
})
