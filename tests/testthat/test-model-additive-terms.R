test_that("groups have like weights, and a heavy value is one of its own", {
  expect_identical(even_groups(rep(1, 12), 4), rep(1:4, each = 3))
  expect_identical(even_groups(c(900, rep(1, 12)), 5), c(1L, rep(2:5, each = 3)))
  expect_identical(even_groups(c(5, 1, 1), 3), 1:3)
})

test_that("a code and missing values have effects apart from the curve", {
  withr::local_seed(1)
  x <- sample(c(runif(2400, 0, 10), rep(5, 300), rep(NA, 300)))
  y <- ifelse(is.na(x), -4, ifelse(x == 5, 20, x)) + rnorm(3000, sd = 0.3)
  predictor <- model_additive(data.frame(x), y)
  expect_equal(predictor(data.frame(x = c(4.99, 5, NA))), c(4.99, 20, -4), tolerance = 0.01)
})

test_that("infinite values have their own effects, and leave the curve's ends alone", {
  withr::local_seed(2)
  x <- sample(c(runif(400), rep(c(-Inf, Inf), 100)))
  y <- ifelse(is.finite(x), x, -5 * sign(x)) + rnorm(600, sd = 0.05)
  new <- data.frame(x = c(-Inf, 0.01, 0.99, Inf))
  expect_equal(model_additive(data.frame(x), y)(new), c(5, 0.01, 0.99, -5), tolerance = 0.01)
  flag <- data.frame(x = ifelse(x == Inf, Inf, 0))
  expect_equal(model_additive(flag, +(x == Inf))(flag), +(x == Inf), tolerance = 1e-4)
  # Under a rule they share the ends' effects, which then go no further.
  y <- pmin(pmax(x, 0), 1)
  rising <- model_additive(data.frame(x), y, monotone = c(x = "increasing"))
  expect_equal(rising(new), c(0, 0.01, 0.99, 1), tolerance = 0.01)
})

test_that("values that almost underflow, as p-values do, still give a curve", {
  data <- data.frame(p = c(1:100 * 1e-320, 1:200 / 200))
  expect_equal(model_additive(data, data$p)(data), data$p, tolerance = 1e-3)
})

test_that("an ordered level that no row has lies between its neighbours", {
  withr::local_seed(2)
  grade <- ordered(sample(c(2, 3, 6, 8), 400, TRUE), 1:9)
  y <- as.integer(grade) + rnorm(400, sd = 0.2)
  new <- data.frame(grade = ordered(1:9))
  expect_equal(model_additive(data.frame(grade), y)(new), 1:9, tolerance = 0.03)
  rising <- model_additive(data.frame(grade), y, monotone = c(grade = "increasing"))
  expect_false(is.unsorted(rising(new)))
})

test_that("hundreds of ordered levels keep their order, and their own effects", {
  withr::local_seed(2)
  band <- ordered(sample(200, 600, TRUE), 1:200)
  new <- data.frame(band = ordered(1:200))
  y <- as.integer(band) / 50 + rnorm(600)
  expect_lt(sd(model_additive(data.frame(band), y)(new) - 1:200 / 50), 0.15)
  rising <- model_additive(data.frame(band), y, monotone = c(band = "increasing"))
  expect_false(is.unsorted(rising(new)))
  band <- rep(new$band, 5)
  y <- as.integer(band) %% 2
  expect_equal(model_additive(data.frame(band), y)(new), 1:200 %% 2, tolerance = 0.01)
})

test_that("a card of constant columns is empty", {
  data <- data.frame(flat = 1, y = rep(0:1, c(30, 10)))
  expect_warning(card <- fit_scorecard(y ~ ., data), class = "prepline_warning_empty")
  expect_equal(predict(card, data[1, ], type = "prob"), 0.25)
})
