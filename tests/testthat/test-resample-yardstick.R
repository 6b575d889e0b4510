skip_if_not_installed("yardstick")

data <- withr::with_seed(8, {
  data <- data.frame(a = rnorm(300), b = rnorm(300), w = rep(1:3, 100))
  data$amount <- 10 + data$a + rnorm(300)
  transform(data, y = factor(ifelse(amount > 10.7, "bad", "good")))
})
validate <- function(formula, metrics, ..., table = data) {
  cross_validate(formula, table, metrics = metrics, splits = split_holdout(), ...)$summary
}

test_that("a model and a metric set give what tune gives on the same folds", {
  skip_if_not_installed("tune")
  data <- transform(data[c("a", "b", "y", "w")], w = hardhat::frequency_weights(w))
  folds <- withr::with_seed(1, rsample::vfold_cv(data, 2))
  metrics <- with(asNamespace("yardstick"), metric_set(sens, ppv, pr_auc, brier_class, roc_auc))
  flow <- workflows::add_case_weights(workflows::workflow(y ~ a + b, parsnip::logistic_reg()), w)
  theirs <- tune::collect_metrics(tune::fit_resamples(flow, folds, metrics = metrics))
  ours <- cross_validate(y ~ a + b, data,
    model = parsnip::logistic_reg(), splits = folds, metrics = metrics, weights = w, event = "bad"
  )$summary
  expect_identical(ours$metric, c("sens", "ppv", "pr_auc", "brier_class", "roc_auc"))
  expect_equal(ours$mean, theirs$mean[match(ours$metric, theirs$.metric)], tolerance = 1e-6)
})

test_that("metrics follow the event and the weights, for every sort of outcome", {
  expect_pairs <- function(result) {
    expect_equal(result$mean[c(TRUE, FALSE)], result$mean[c(FALSE, TRUE)], tolerance = 1e-6)
  }
  metrics <- list(own = yardstick::recall, "sensitivity", yardstick::mn_log_loss, "log_loss")
  expect_pairs(validate(y ~ a, list(yardstick::brier_class, "brier")))
  for (event in c("bad", "good")) expect_pairs(validate(y ~ a, metrics, event = event, weights = w))
  expect_pairs(validate(amount ~ a, list(own = yardstick::mae, "mae"), weights = w / 7))
  metrics <- list(own = yardstick::accuracy, "accuracy", yardstick::mn_log_loss, "log_loss")
  expect_pairs(validate(Species ~ Sepal.Width, metrics, table = iris))
  f2 <- yardstick::metric_tweak("f2", yardstick::f_meas, beta = 2)
  expect_identical(validate(y ~ a, f2)$metric, "f2")
})

test_that("a search goes in the metric's direction", {
  best <- function(metric) {
    options <- list(l2 = c(50, 0))
    search_plan(amount ~ a, data, NULL, options, metric = metric, splits = split_holdout())$best$l2
  }
  expect_identical(best(yardstick::rmse), 0)
  expect_identical(best(yardstick::metric_set(yardstick::ccc, yardstick::rmse)), 0)
  expect_refusal(best(yardstick::mpe), "argument", "zero")
  step <- drop_unimportant(metric = yardstick::roc_auc, top = 1, folds = 2, repeats = 2)
  expect_identical(fit_recipe(y ~ a + b, data, step)$outputs, "a")
})

test_that("a metric of the wrong sort, or with its own event, is refused", {
  expect_refusal(validate(y ~ a, yardstick::rmse), "argument", "numeric_metric")
  expect_refusal(validate(amount ~ a, yardstick::roc_auc), "argument", "amount")
  second <- yardstick::metric_tweak("second", yardstick::sens, event_level = "second")
  expect_refusal(validate(y ~ a, second), "argument", "event")
})
