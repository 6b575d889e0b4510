data <- transform(portfolio(1500), part = rep(1:3, 500), w = rep(1:4, 375))
by_part <- split_folds(part)

# Each row's prediction by a card that `fit` made from the other parts.
by_hand <- function(fit) {
  parts <- lapply(1:3, function(k) predict(fit(data[data$part != k, ]), data[data$part == k, ]))
  unsplit(parts, data$part)
}

test_that("each fold's card is the one that its rows alone would give", {
  withr::local_options(prepline.quiet = TRUE)
  fits <- list(
    function(x) fit_scorecard(y ~ age + debt + job, x, weights = w, max_columns = 2),
    function(x) {
      fit_scorecard(y ~ income + debt, x, add_ratios(debt, with = income), method = "woe")
    },
    function(x) fit_scorecard(age ~ y + job, x),
    function(x) fit_scorecard(y ~ age + debt, x, segment = job, weights = w)
  )
  for (fit in fits) {
    result <- cross_validate(fit(data), data, splits = by_part)$predictions
    expect_equal(result$predicted, by_hand(fit)[result$row])
  }
})

test_that("pairs are searched for again, and edits are kept", {
  data$y <- withr::with_seed(
    1, rbinom(1500, 1, ifelse((data$age > 45) == (data$noise > 0), .6, .1))
  )
  fit <- function(x) fit_scorecard(y ~ age + noise, x, pairs = 1, force = c(age, noise))
  card <- fit(data)
  expect_length(grep("_x_", card$recipe$outputs), 1)
  result <- cross_validate(card, data, splits = by_part)$predictions
  expect_equal(
    result$predicted[data$part == 1], predict(fit(data[data$part != 1, ]), data)[data$part == 1]
  )

  data <- transform(data, y = portfolio(1500)$y)
  card <- edit_bins(fit_scorecard(y ~ age, data), data, age, cuts = 40)
  result <- cross_validate(card, data, splits = by_part)$predictions
  expect_identical(nrow(unique(result[c("fold", "predicted")])), 6L)
})

test_that("the card's group and time rule the folds, and lost weights are asked for", {
  data$client <- rep(1:300, 5)
  result <- cross_validate(fit_scorecard(y ~ age, data, group = client), data)$predictions
  expect_identical(nrow(unique(data.frame(result$fold, data$client[result$row]))), 300L)
  result <- cross_validate(fit_scorecard(y ~ age, data, time = opened), data)$predictions
  expect_gt(min(data$opened[result$row]), min(data$opened))
  expect_refusal(
    cross_validate(fit_scorecard(y ~ age, data, weights = rep(1:2, 750)), data), "weights"
  )
})

test_that("a card with an edited pair keeps its pairs in each fold", {
  data <- transform(formula_table(1500)[c("age", "owner", "y")], part = rep(1:3, 500))
  card <- fit_scorecard(y ~ age + owner, data, pairs = 1)
  pair <- grep("_x_", card$recipe$outputs, value = TRUE)
  card <- edit_bins(card, data, !!pair, bin = 1, points = 5)
  result <- cross_validate(card, data, splits = by_part)$predictions
  expected <- predict(update(card, data[data$part != 1, ]), data[data$part == 1, ])
  expect_equal(result$predicted[data$part[result$row] == 1], expected)
})
