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
  expect_equal(predict(rec, data, training = TRUE)[[2]], expected)
  expect_equal(
    apply_to(rec, data[names(data) != "total"])[[2]], ave(data$total, data$region, FUN = median)
  )
  events <- fit_recipe(I ~ region, transform(data, I = factor(y)), add_group_stats(I, by = region))
  expect_equal(apply_to(events, data)[[2]], ave(data$y, data$region))
})

test_that("an unseen group is reported by its own column", {
  rec <- fit_recipe(mpg ~ hp + cyl, mtcars, add_group_stats(hp, by = cyl))
  expect_message(predict(rec, data.frame(hp = 1, cyl = 5)), "training: cyl (1 row)", fixed = TRUE)
})
