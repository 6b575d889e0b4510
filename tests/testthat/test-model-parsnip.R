skip_if_not_installed("workflows")
skip_if_not_installed("rpart")

data <- withr::with_seed(5, {
  data <- data.frame(a = rnorm(240), b = rnorm(240), shop = sample(c("n", "e", "s"), 240, TRUE))
  data$amount <- data$a + (data$shop == "e") + rnorm(240)
  transform(data, y = factor(ifelse(amount > 0.5, "bad", "good")), w = rep(1:3, 80))
})

test_that("a specification gives the event's probability, with weights and any names", {
  reference <- glm(y == "bad" ~ a + shop, binomial, data, weights = w)
  odd <- setNames(data[c("a", "shop", "y", "w")], c("net pay", ".outcome", "y", "w"))
  fit <- function(event) {
    fit_model(y ~ ., odd, model = parsnip::logistic_reg(), weights = w, event = event)
  }
  expect_equal(predict(fit("bad"), odd), unname(fitted(reference)), tolerance = 1e-6)
  expect_equal(predict(fit("good"), odd), 1 - unname(fitted(reference)), tolerance = 1e-6)
})

test_that("an unknown mode follows the outcome, and gaps reach the engine", {
  data$a[1:30] <- NA
  tree <- parsnip::decision_tree()
  ours <- predict(fit_model(amount ~ a + b, data, model = tree), data)
  expect_equal(ours, unname(predict(rpart::rpart(amount ~ a + b, data), data)))
  ours <- predict(fit_model(Species ~ ., iris, model = tree), iris)
  expect_equal(ours, predict(rpart::rpart(Species ~ ., iris), iris), ignore_attr = TRUE)
  expect_identical(colnames(ours), levels(iris$Species))
  expect_identical(predict(fit_model(amount ~ a, data, model = tree), data[0, ]), double())
  expect_identical(predict(fit_model(y ~ a, data, model = tree), data[0, ]), double())
  expect_identical(dim(predict(fit_model(Species ~ ., iris, model = tree), iris[0, ])), c(0L, 3L))
})

test_that("a specification that cannot be fitted is refused", {
  fit <- function(model, ...) fit_model(y ~ a, data, model = model, ...)
  expect_refusal(fit(parsnip::linear_reg()), "model", "classification")
  expect_refusal(fit(parsnip::decision_tree(min_n = hardhat::tune())), "model", "min_n")
  expect_refusal(fit(parsnip::nearest_neighbor(), weights = w), "model", "case weights")
})

test_that("a search fills in a specification's arguments", {
  tree <- parsnip::decision_tree(tree_depth = hardhat::tune())
  search <- function(model) {
    search_plan(amount ~ a, data, NULL, list(tree_depth = 1:2),
      model = model, splits = split_holdout(test = 0.2)
    )
  }
  own <- function(x, y, tree_depth) {
    fit <- rpart::rpart(y ~ ., cbind(x, y), maxdepth = tree_depth)
    function(x) predict(fit, x)
  }
  found <- search(tree)
  expect_equal(found$trials, search(own)$trials)
  expect_identical(rlang::eval_tidy(found$model$args$tree_depth), found$best$tree_depth)
})

test_that("learning curves and selection take a specification", {
  spec <- parsnip::linear_reg()
  curve <- function(...) curve_learning(amount ~ a, data, sizes = 1, splits = split_holdout(), ...)
  expect_equal(curve(model = spec)$test, curve()$test)
  table <- function(step) tidy(fit_recipe(amount ~ a + b, data, step), 1)
  unimportant <- function(...) table(drop_unimportant(folds = 2, repeats = 2, ...))$dropped
  expect_identical(unimportant(model = spec), unimportant())
  expect_equal(table(drop_dependent(model = spec)), table(drop_dependent()))
  columns <- data[c("a", "amount")]
  expect_equal(
    profile_dependence(columns, spec)$dependence, profile_dependence(columns)$dependence
  )
})
