test_that("the classic card is chosen by its method, its options or a binning step", {
  data <- portfolio(1500)
  is_classic <- function(...) is.null(tidy(fit_scorecard(y ~ age + job, data, ...))$adjusted_woe)
  expect_false(is_classic() || is_classic(clean_strings()) || is_classic(max_columns = 1))
  expect_false(is_classic(bin_woe(max_bins = 3), method = "joint"))
  expect_true(is_classic(method = "woe") && is_classic(bin_woe()) && is_classic(bin_numeric()))
  expect_true(is_classic(penalty = 3) && is_classic(signs = TRUE) && is_classic(stepwise = FALSE))
  expect_refusal(is_classic(method = "joint", penalty = 1), "argument", "penalty")
  expect_refusal(is_classic(bin_woe(min_events = 50), method = "joint"), "argument", "min_events")
  expect_refusal(is_classic(bin_woe(age), method = "joint"), "argument", "no columns")
})

test_that("with many rows, points are those of a logistic regression on the bins", {
  withr::local_seed(1)
  data <- data.frame(a = sample(4, 30000, TRUE))
  data$g <- letters[pmin(data$a + sample(0:1, 30000, TRUE), 4)]
  data$y <- rbinom(30000, 1, plogis(data$a - 2 - 0.5 * match(data$g, letters)))
  card <- fit_scorecard(y ~ ., data, whole_points = FALSE)
  risk <- predict(card, data)
  expect_equal(risk, unname(fitted(glm(y ~ factor(a) + g, binomial, data))), tolerance = 0.02)
  expect_equal(mean(risk), mean(data$y), tolerance = 1e-6)
  expect_equal(predict(card, data, "points"), 600 + 20 * log2((1 - risk) / risk / 50))
  # Alone, g rises with the risk; beside a, it falls.
  bins <- subset(tidy(card), column == "g" & n > 0)
  expect_lt(cor(bins$woe, bins$adjusted_woe), -0.9)
})

test_that("noise gives an empty card that says so, and copies and noise stay off a real one", {
  withr::local_seed(1)
  noise <- data.frame(matrix(rnorm(2000 * 100), 2000))
  expect_warning(empty <- fit_scorecard(y ~ ., cbind(noise, y = rbinom(2000, 1, 0.2))), "No column")
  expect_output(print(empty), "No column predicts")
  expect_identical(nrow(summary(empty)$excluded), 100L)
  data <- transform(noise[1:20], twin = X1, y = rbinom(2000, 1, plogis(X1 + X2)))
  expect_identical(names(coef(fit_scorecard(y ~ ., data)))[-1], c("X1", "X2"))
})

test_that("correlated columns are capped, and the columns' order does not matter", {
  withr::local_seed(1)
  data <- data.frame(a = rnorm(6000), z = rnorm(6000))
  data$b <- data$a + rnorm(6000, sd = 0.5)
  data$y <- rbinom(6000, 1, plogis(data$a + data$b / 2 + data$z))
  expect_match(fit_scorecard(y ~ ., data, max_correlation = 0.6)$excluded$reason, "with a")
  expect_equal(
    predict(fit_scorecard(y ~ b + z + a, data), data), predict(fit_scorecard(y ~ ., data), data)
  )
})

test_that("a client's repeated rows do not put a chance column on the card", {
  withr::local_seed(2)
  clients <- data.frame(client = 1:400, zip = paste(sample(150, 400, TRUE)), x = rnorm(400))
  clients$y <- rbinom(400, 1, plogis(clients$x))
  months <- clients[rep(1:400, 8), ]
  expect_identical(names(coef(fit_scorecard(y ~ zip + x, months, group = client)))[-1], "x")
})

test_that("an edit keeps the other columns' bins, and outlives an update", {
  data <- portfolio(3000)
  card <- fit_scorecard(y ~ ., data)
  edited <- edit_bins(card, data, age, cuts = c(33.3, 50))
  others <- function(card) subset(tidy(card), column != "age" & column != "(base)")
  expect_identical(others(edited)$bin, others(card)$bin)
  expect_lt(max(abs(others(edited)$points - others(card)$points)), 4)
  for (x in list(edited, update(edited, portfolio(3000, seed = 5)))) {
    expect_identical(subset(tidy(x), column == "age")$upper[1:3], c(33.3, 50, Inf))
  }
})
