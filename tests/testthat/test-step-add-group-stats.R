test_that("group statistics follow the worked examples", {
  train <- data.frame(
    region = c("MSK", "SPB", "SPB", "MSK", "SPB"), age = c("yng", "old", "yng", "yng", "yng"),
    income = c(10, 20, 40, 25, 15)
  )
  rec <- fit_recipe(~., train, add_group_stats(by = c(region, age), unseen = -1))
  new <- transform(train, age = replace(age, 4, "old"), income = 0)
  expect_message(result <- predict(rec, new), class = "prepline_message_unseen")
  expect_identical(result$income_mean_by_region_age, c(17.5, 20, 27.5, -1, 27.5))
  train <- data.frame(
    class = c(1, 2, 1, 2, 1, 2, 2, 2), income = c(4500, 5000, 5100, 4800, 5300, 5200, 4800, 4950)
  )
  statistics <- c(
    "mean", "min", "max", "median", "sd", "range", "mean_deviation", "median_deviation"
  )
  rec <- fit_recipe(~., train, add_group_stats(by = class, statistics = statistics))
  result <- apply_to(rec, data.frame(class = 1:3, income = 0))[-(1:2)]
  expect_near(result[1, ], c(4966.67, 4500, 5300, 5100, 416.33, 800, 311.11, 200), 0.006)
  expect_near(result[2, ], c(4950, 4800, 5200, 4950, 165.83, 400, 120, 150), 0.006)
  expect_near(result[3, c(1, 5)], c(4956.25, sd(train$income)))
})

test_that("the outcome's group statistics come from the other folds", {
  data <- transform(mixed_table(), fold = 1:600 %% 3)
  rec <- fit_recipe(
    total ~ region, data, add_group_stats(total, by = region, statistics = "median", folds = fold)
  )
  expected <- mapply(
    function(r, k) median(data$total[data$region == r & data$fold != k]), data$region, data$fold
  )
  expect_equal(predict(rec, data, training = TRUE)$total_median_by_region, expected)
  expect_equal(
    apply_to(rec, data[names(data) != "total"])[[1]], ave(data$total, data$region, FUN = median)
  )
  events <- fit_recipe(I ~ region, transform(data, I = factor(y)), add_group_stats(I, by = region))
  expect_equal(apply_to(events, data)$I_mean_by_region, ave(data$y, data$region))
})

test_that("an unseen group is reported by its own column", {
  rec <- fit_recipe(mpg ~ hp + cyl, mtcars, add_group_stats(hp, by = cyl))
  expect_message(predict(rec, data.frame(hp = 1, cyl = 5)), "training: cyl (1 row)", fixed = TRUE)
})

test_that("the outcome's statistics replace their keys, beside which they would leak", {
  withr::local_seed(1)
  data <- data.frame(shop = sample(letters, 900, TRUE), x = rnorm(900), y = rexp(900))
  rec <- fit_recipe(y ~ ., data, add_group_stats(y, by = shop), add_group_stats(x, by = shop))
  expect_setequal(names(predict(rec, data)), c("x", "y", "y_mean_by_shop", "x_mean_by_shop"))
  expect_output(print(rec), "in place of shop")
  expect_identical(predict(rec, data, keep = "shop")$shop, data$shop)
  expect_true("shop" %in% names(predict(fit_recipe(y ~ ., data, add_group_stats(by = shop)), data)))
})

test_that("with a time, no later period reaches a row's statistic", {
  withr::local_seed(1)
  data <- data.frame(shop = sample(letters[1:3], 300, TRUE), day = 1:300, y = rnorm(300))
  rec <- fit_recipe(y ~ shop, data, add_group_stats(y, by = shop), time = day)
  start <- (data$day - 1) %/% 50 * 50
  expected <- mapply(function(shop, start) {
    if (start == 0) mean(data$y[1:50]) else mean(data$y[data$shop == shop & data$day <= start])
  }, data$shop, start, USE.NAMES = FALSE)
  expect_equal(predict(rec, data)$y_mean_by_shop, expected)
})

test_that("very many groups get their own statistics, whatever the order of the rows", {
  withr::local_seed(1)
  keys <- c(sprintf("shop %d", 1:25000), sprintf("\u044f%d", 1:500), rep("large", 500), NA)
  data <- data.frame(g = sample(keys, 50000, TRUE), x = sample(c(1:9 / 10, NA), 50000, TRUE))
  step <- add_group_stats(x, by = g, statistics = c("mean", "max"), unseen = NA)
  fit <- fit_recipe(~., data, step)
  group <- match(data$g, unique(data$g))
  sums <- rowsum(cbind(data$x, !is.na(data$x)), group, na.rm = TRUE)
  expected <- unname(sums[group, 1] / sums[group, 2])
  expect_equal(predict(fit, data)$x_mean_by_g, replace(expected, is.nan(expected), NA))
  expect_identical(tidy(fit_recipe(~., data[sample(50000), ], step), 1), tidy(fit, 1))
})

test_that("means alone equal those that come with other statistics", {
  withr::local_seed(1)
  data <- data.frame(
    g = c(sample(c(letters, NA), 300, TRUE), "gaps", "wild", "wild", "high", rep("flat", 3)),
    x = c(1e9 + sample(c(1:9, NA), 300, TRUE), NA, 1, 2, Inf, rep(0.1, 3)),
    w = c(sample(0:3, 300, TRUE), rep(1, 7))
  )
  means <- function(data, ...) {
    step <- add_group_stats(x, by = g, statistics = c("mean", ...))
    table <- step_table(data, step, ~., weights = w)
    table[table$output == "x_mean_by_g", ]
  }
  expect_equal(means(data), means(data, "max"), tolerance = 1e-14)
  expect_identical(subset(means(data), group == "flat")$value, 0.1)
  data$x[data$g %in% "wild"] <- c(-Inf, Inf)
  expect_identical(means(data), means(data, "max"))
})
