data <- mixed_table()[c("score", "age", "job", "region", "y")]
data$y <- factor(data$y)

base_recipe <- function(data) {
  withr::local_envvar(TZ = "UTC")
  skip_if_not_installed("recipes")
  recipes::recipe(y ~ ., data)
}

test_that("prep() keeps out-of-fold codes, and new data gets the full fit", {
  plan <- list(encode_target(job), encode_dummy(), drop_nzv())
  prepared <- recipes::prep(step_prepline(base_recipe(data), plan = plan))
  ours <- fit_recipe(y ~ ., data, plan)
  expected <- function(training, rows = data) as.list(predict(ours, rows, training = training))
  baked <- function(new) as.list(recipes::bake(prepared, new))[names(expected(TRUE))]
  expect_identical(baked(NULL), expected(TRUE))
  expect_identical(baked(data), expected(TRUE))
  fresh <- transform(data, score = score + 0.123456789, age = rev(age))[shuffled_rows(600), ]
  fresh$y <- rev(fresh$y)
  expect_identical(baked(fresh), expected(FALSE, fresh))
  expect_setequal(names(recipes::bake(prepared, data)), names(expected(TRUE)))
  expect_identical(tidy(prepared, 1)$step, c("encode_target", "encode_dummy", "drop_nzv"))
  expect_match(
    paste(capture_messages(output <- capture_output(print(prepared))), output), "prepline",
    all = FALSE
  )
})

test_that("selectors narrow the plan, and case weights are frequencies", {
  recipe <- base_recipe(transform(data, w = recipes::frequency_weights(rep(1:3, 200))))
  prepared <- recipes::prep(step_prepline(recipe, score, plan = scale_columns()))
  expect_equal(tidy(prepared$steps[[1]]$fit, 1)$center, weighted.mean(data$score, rep(1:3, 200)))
  expect_refusal(step_prepline(recipe, plan = bin_woe(), bins = 3), "argument", "bins")
})

test_that("a workflow trains on out-of-fold codes, resamples and tunes", {
  skip_if_not_installed("tune")
  withr::local_seed(1)
  flow <- function(...) {
    workflows::workflow(step_prepline(base_recipe(data), ...), parsnip::logistic_reg())
  }
  plan <- list(encode_target(), bin_woe(score))
  model <- workflows::extract_fit_engine(generics::fit(flow(plan = plan), data))
  prepared <- predict(fit_recipe(y ~ ., data, plan), data, training = TRUE)
  expect_equal(coef(model), coef(glm(y ~ ., binomial, prepared)))

  folds <- rsample::vfold_cv(data, 3)
  metrics <- yardstick::metric_set(yardstick::roc_auc)
  resampled <- tune::fit_resamples(flow(plan = plan), folds, metrics = metrics)
  expect_gt(tune::collect_metrics(resampled)$mean, 0.65)

  tunable <- flow(plan = function(max_bins) bin_woe(max_bins = max_bins), max_bins = tune::tune())
  grid <- tune::tune_grid(
    tunable, folds,
    grid = data.frame(max_bins = c(2L, 6L)), metrics = metrics
  )
  expect_identical(tune::select_best(grid, metric = "roc_auc")$max_bins, 6L)

  tunable <- flow(
    plan = function(min_share) bin_woe(min_share = min_share), min_share = tune::tune()
  )
  searched <- suppressMessages(
    tune::tune_bayes(tunable, folds, initial = 4, iter = 1, metrics = metrics)
  )
  expect_identical(nrow(tune::collect_metrics(searched)), 5L)
})

test_that("importance weights reach the fit as sampling weights", {
  recipe <- base_recipe(transform(data, w = recipes::importance_weights(rep(1:3, 200) * 100)))
  fit <- recipes::prep(step_prepline(recipe, score, plan = scale_columns()))$steps[[1]]$fit
  expect_true(fit$design$is_sampling)
  expect_equal(tidy(fit, 1)$center, weighted.mean(data$score, rep(1:3, 200)))
})

test_that("a skipped step changes only the training rows", {
  recipe <- step_prepline(base_recipe(data), score, plan = scale_columns(), skip = TRUE)
  prepared <- recipes::prep(recipe)
  expect_equal(recipes::bake(prepared, NULL)$score, c(scale(data$score)))
  expect_identical(recipes::bake(prepared, data)$score, data$score)
})

test_that("a column that the plan was not given is never overwritten", {
  recipe <- step_prepline(base_recipe(data), score, plan = add_columns(age = score * 2))
  expect_error(recipes::prep(recipe), "already has")
})

test_that("a butchered workflow predicts the same, and does not grow with the rows", {
  skip_if_not_installed("butcher")
  skip_if_not_installed("workflows")
  fit_on <- function(rows) {
    ballast <- runif(1e5)
    plan <- function(smoothing) encode_target(job, smoothing = smoothing)
    recipe <- step_prepline(base_recipe(rows[c("score", "job", "y")]), plan = plan, smoothing = 5)
    generics::fit(workflows::workflow(recipe, parsnip::logistic_reg()), rows)
  }
  size <- function(fit) length(serialize(workflows::extract_recipe(fit)$steps, NULL))
  fit <- fit_on(data[1:500, ])
  small <- butcher::butcher(fit)
  new <- data[501:600, ]
  expect_identical(predict(small, new, type = "prob"), predict(fit, new, type = "prob"))
  expect_lt(size(small), size(fit) - 8e5)
  expect_lt(abs(size(small) - size(butcher::butcher(fit_on(data[1:200, ])))), 500)
  expect_error(recipes::prep(workflows::extract_recipe(small), data, fresh = TRUE), "butchered")
})
