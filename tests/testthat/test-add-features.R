test_that("row expressions equal R's, and follow the worked example", {
  loans <- data.frame(
    age = c(31, 37, 64, NA), amount = c(17679, 17353.33, 11459, 5), term = c(12, 10, 18, 0)
  )
  limit <- 60
  result <- added(
    loans,
    add_columns(
      payment = safe_ratio(amount, term), old = age >= limit, both = age > 35 & amount > 10000
    )
  )
  expect_near(
    result[c("payment", "old", "both")],
    c(1473.25, 1735.333, 636.611111, 0, 0, 0, 1, NA, 0, 1, 1, 0)
  )
  data <- transform(mixed_table(), start = as.Date("2020-01-01") + age, end = as.Date("2021-01-01"))
  codes <- rlang::exprs(
    -score %% 0.7, age %/% 7 + ceiling(score), log1p(amount) + log10(age) * log2(age),
    sin(score) * cos(age),
    job %in% c("clerk", "nurse") | owner, end - start,
    ifelse(region == "west", floor(twin), pmin(age, 30))
  )
  for (code in codes) {
    expect_equal(added(data, add_columns(new = !!code))$new, as.double(eval(code, data)))
  }
  rec <- fit_recipe(
    y ~ age + score, data, add_columns(age = age + 1, more = age * 2, more = more + 1)
  )
  expect_identical(
    predict(rec, data)[1:2], transform(data["age"], age = age + 1, more = 2 * age + 3)
  )
  expect_refusal(add_columns(z = age - mean(age)), "expression", "one row at a time")
  expect_refusal(fit_recipe(y ~ ., data, add_columns(z = y * 2)), "absent", "y")
  expect_refusal(fit_recipe(y ~ ., data, add_columns(y = age)), "names")
  expect_refusal(fit_recipe(y ~ ., data, add_columns(z = job * 2)), "expression", "job")
})

test_that("row statistics equal base R's", {
  withr::local_seed(1)
  x <- matrix(sample(c(-2:3, NA, NA), 400, TRUE), 100)
  x[1, ] <- NA
  of <- list(mean = mean, median = median, sd = sd, min = min, max = max, range = function(x) {
    diff(range(x))
  })
  for (name in names(of)) {
    expected <- apply(x, 1, function(x) if (all(is.na(x))) NA else of[[name]](na.omit(x)))
    expect_equal(added(data.frame(x), add_row_stats(statistics = name))[[1]], expected)
  }
  counts <- added(
    data.frame(x), add_row_stats(statistics = c("sum", "missing", "zeros", "positive"))
  )
  expect_equal(
    unname(as.list(counts)), lapply(list(x, is.na(x), x == 0, x > 0), rowSums, na.rm = TRUE)
  )
})

test_that("ratios and interactions follow the worked examples", {
  values <- data.frame(a = c(10, 4, 0, 3, 5), b = c(4, 10, 5, 3, 0))
  expect_identical(added(values, add_ratios(method = "difference"))$a_less_b, c(0.6, -1.5, 0, 0, 1))
  wide <- as.data.frame(matrix(1:60, 2))
  expect_identical(
    ncol(added(wide, add_ratios(ranking = names(wide), method = "difference"))), 225L
  )
  people <- data.frame(
    tenure = c("<1y", NA, "1-3y", "<1y", NA), status = c(NA, NA, "married", "single", "married")
  )
  crossed <- function(...) as.character(added(people, add_interactions(...))[[1]])
  expect_identical(crossed(missing = "NA"), c(NA, NA, "1-3y + married", "<1y + single", NA))
  expect_identical(crossed()[1:2], c("<1y + (missing)", "(missing) + (missing)"))
  expect_length(
    unique(added(data.frame(a = c("x + y", "x"), b = c("z", "y + z")), add_interactions())[[1]]), 2
  )
  slopes <- predict(fit_recipe(len ~ ., ToothGrowth, add_interactions()), ToothGrowth)
  expect_equal(fitted(lm(len ~ ., slopes)), fitted(lm(len ~ supp * dose, ToothGrowth)))
  ranked <- data.frame(first = c("wt", "hp"), second = "qsec", gain = 2:1)
  expect_identical(
    added(mtcars, add_interactions(pairs = ranked))$hp_x_qsec, mtcars$hp * mtcars$qsec
  )
  expect_refusal(fit_recipe(~., as.data.frame(matrix(1, 1, 500)), add_interactions()), "limit")
})

test_that("splines span what ns() does, beyond the training range too", {
  rec <- fit_recipe(mpg ~ hp, mtcars, add_splines(df = 4))
  new <- data.frame(hp = c(0, 100, 200, 900))
  expected <- predict(lm(mpg ~ splines::ns(hp, 4), mtcars), new)
  expect_equal(predict(lm(mpg ~ ., predict(rec, mtcars)), predict(rec, new)), expected)
})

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

test_that("payment histories follow the worked example", {
  paid <- c(paste0(strrep("C", c(45, 20)), strrep("0", c(10, 24))), "X01250", "", NA)
  result <- added(data.frame(paid), add_payment_history(paid))
  expected <- c(
    10, 24, 2, 0, NA, 0, 0, 3, 0, NA, 55, 44, 6, 0, NA, 10 / 55, 24 / 44, 1 / 3, NA, NA, 45, 20, 1,
    -1, NA
  )
  expect_near(
    result[paste0("paid_", c("n_0", "late", "length", "on_time_share", "first_on_time"))], expected
  )
  expect_identical(result$paid_first, c("C", "C", "X", NA, NA))
})

test_that("components equal prcomp()'s, and clusters kmeans()'s", {
  scores <- added(iris, add_components(n = 3))
  expect_equal(
    abs(unname(as.matrix(scores))), abs(unname(prcomp(iris[1:4], scale. = TRUE)$x[, 1:3]))
  )
  unit <- sapply(iris[1:4], function(x) (x - min(x)) / diff(range(x)))
  peer <- withr::with_seed(1, kmeans(unit, 3, nstart = 20))
  result <- added(iris, add_clusters(scale = "min_max", output = c("label", "distance")))
  expect_equal(sum(apply(result[1:3], 1, min)^2), peer$tot.withinss)
  expect_identical(sum(table(result$cluster_label, peer$cluster) > 0), 3L)
  rec <- fit_recipe(
    ~., data.frame(x = c(0, 1, 9, 10)), add_clusters(k = 2, scale = "none", output = "distance")
  )
  expect_near(predict(rec, data.frame(x = 3))[-1], c(2.5, 6.5))
})

test_that("a training row is not its own neighbour", {
  points <- data.frame(x = c(0, 1, 3, 7))
  rec <- fit_recipe(~., points, add_neighbour_distance(k = 1:2, scale = "none"))
  expect_message(result <- predict(rec, points), class = "prepline_message_training")
  expect_near(result[-1], c(1, 1, 2, 4, 3, 2, 3, 6))
  expect_near(predict(rec, data.frame(x = 4))[-1], c(1, 3))
  expected <- apply(as.matrix(dist(scale(iris[1:4]))), 1, function(x) sort(x)[c(2, 5)])
  expect_near(added(iris, add_neighbour_distance(k = c(1, 4))), c(t(expected)))
})

test_that("times subtract as instants, and dates may be constants", {
  start <- as.POSIXct("2018-10-28 00:50", "UTC")
  data <- data.frame(
    a = start, b = .POSIXct(start + 1200, "Europe/Berlin"), day = as.Date("2018-10-28")
  )
  today <- as.Date("2018-11-01")
  result <- added(
    data, add_columns(gap = (b - a) * 1440, age = today - day, late = day > as.Date("2018-01-01"))
  )
  expect_near(result[c("gap", "age", "late")], c(20, 4, 1), 1e-5)
})

test_that("an unseen group is reported by its own column", {
  rec <- fit_recipe(mpg ~ hp + cyl, mtcars, add_group_stats(hp, by = cyl))
  expect_message(predict(rec, data.frame(hp = 1, cyl = 5)), "training: cyl (1 row)", fixed = TRUE)
})
