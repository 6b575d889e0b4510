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

test_that("single-column tests equal base R's", {
  data <- mixed_table()
  score <- function(formula, method) {
    unlist(step_table(data, drop_unrelated(method = method), formula)[4:5])
  }
  for (pair in list(
    c(y ~ amount, amount ~ y), c(total ~ amount, total ~ amount), c(total ~ grade, total ~ grade),
    c(region ~ score, score ~ region)
  )) {
    expected <- anova(lm(pair[[2]], data))[1, 4:5]
    expect_near(score(pair[[1]], "f"), c(expected[[1]], log(expected[[2]])))
  }
  counts <- table(addNA(data$owner), data$y)
  test <- suppressWarnings(chisq.test(counts))
  expect_near(score(y ~ owner, "chi_square"), c(test$statistic[[1]], log(test$p.value)))
  deciles <- lapply(data[c("score", "total")], function(x) {
    cut(x, quantile(x, 0:10 / 10), include.lowest = TRUE)
  })
  entropy <- function(...) -sum(prop.table(table(...)) * log(prop.table(table(...))), na.rm = TRUE)
  expected <- entropy(deciles$score) + entropy(deciles$total) - entropy(deciles)
  expect_near(score(total ~ score, "mutual_information")[[1]], expected)
})

test_that("VIFs equal those of lm(), and correlation sums the worked example", {
  table <- step_table(transform(mtcars, both = hp + wt), drop_inflated(max_vif = 5), mpg ~ .)
  kept <- mtcars[table$column[!table$dropped]]
  vif <- sapply(names(kept), function(x) 1 / (1 - summary(lm(reformulate(".", x), kept))$r.squared))
  expect_equal(table$vif[!table$dropped], unname(vif))
  expect_near(table$vif[table$column %in% c("disp", "both")] |> pmin(99), c(21.62024, 99), 1e-5)
  data <- data.frame(a = c(1:4, NA, NA), b = c(3, 1, 4, 2, NA, NA), c = c(1, 5, 2, 4, 6, 1))
  sums <- function(...) step_table(data, drop_correlation_sum(max_sum = 1, ...), ~.)$sum
  expect_near(
    c(sums(signed = TRUE), sums()), c(1.4243, 0.1515, 0.5757, 0.4243, 0.8485, 1.2728), 1e-4
  )
})

test_that("elimination follows the book's trace", {
  aucs <- c(
    0.6337963789, 0.6337963789, 0.6338067551, 0.6338229643, 0.6337359989, 0.6321386405,
    0.6337827941
  )
  calls <- 0
  found <- eliminate(function(kept) -aucs[[calls <<- calls + 1]], 1:6, rep(1e-4, 6))
  expect_identical(found$is_kept, 1:6 == 5)
  expect_near(found$worsening[1:2], c(0, -1.0376e-5), 1e-9)
  expect_identical(eliminate(function(kept) 0, 1:3, rep(1, 3))$is_kept, 1:3 == 3)
})

test_that("among 5 real and 95 noise columns, the selectors keep the 5 and drop at least 90", {
  skip_on_cran()
  withr::local_seed(1)
  data <- as.data.frame(matrix(rnorm(2e5), 2000))
  link <- drop(as.matrix(data[1:5]) %*% c(0.8, -0.7, 0.6, -0.5, 0.5))
  steps <- list(
    drop_unrelated(), drop_unrelated(method = "chi_square"), drop_unrelated(method = "f"),
    drop_unrelated(method = "mutual_information"), drop_unimportant(),
    drop_unimportant(method = "elimination"),
    drop_unimportant(importance = function(x, y) abs(coef(lm(as.double(y) ~ ., x))), top = 8)
  )
  for (y in list(rbinom(2000, 1, plogis(link)), link + rnorm(2000))) {
    for (step in steps) {
      dropped <- step_table(cbind(data, y), step)$dropped
      expect_false(any(dropped[1:5]))
      expect_gte(sum(dropped), 90)
    }
  }
})

test_that("a model's own importances and SHAP values choose columns", {
  kept <- function(...) fit_recipe(mag ~ ., quakes, drop_unimportant(...))$outputs
  expect_identical(
    kept(importance = cbind(depth = c(-3, 3), lat = 0.1, long = -2, BIAS = 9)), c("long", "depth")
  )
  expect_identical(
    kept(importance = data.frame(Feature = c("lat", "depth"), Gain = 1:2), top = 1), "depth"
  )
  expect_refusal(kept(importance = c(f0 = 1)), "argument", "named by")
  rec <- fit_recipe(
    mag ~ ., quakes,
    drop_unimportant(model = function(x, y) model_linear(x, y), metric = "r_squared")
  )
  expect_identical(which.max(tidy(rec, 1)$importance), 4L)
  expect_refusal(update(rec, quakes), "model", "did not keep")
})

test_that("the dependence matrix finds what predicts each column", {
  data <- mixed_table()[c("amount", "age", "score", "total")]
  table <- profile_dependence(data)
  expect_near(tapply(table$dependence, table$column, max)[names(data)], c(0, 1, 1, 1), 0.01)
  expect_identical(table$predictor[table$column == "total" & table$importance > 0.5], "age")
  expect_draws(plot(table))
  expect_identical(fit_recipe(~., data, drop_dependent())$outputs, c("amount", "age", "score"))
})
