rolled <- function(column, ...) on_fixture(add_rolling(all_of(column), time = day, ...))[[1]]

references <- list(
  count = length, sum = sum, mean = mean, median = median, min = min, max = max, sd = sd, var = var,
  range = function(x) diff(range(x)), quantile = function(x) unname(quantile(x, 0.3)),
  n_distinct = function(x) length(unique(x)), median_deviation = function(x) mad(x, constant = 1),
  mean_deviation = function(x) mean(abs(x - mean(x))),
  mode = function(x) as.double(names(which.max(table(x)))),
  skewness = function(x, n = length(x)) if (n > 2) sum(scale(x)^3) * n / (n - 1) / (n - 2) else NA,
  kurtosis = function(x, n = length(x)) {
    if (n > 3) (sum(scale(x)^4) * n * (n + 1) / (n - 1) - 3 * (n - 1)^2) / (n - 2) / (n - 3) else NA
  }
)

test_that("rolling and expanding statistics follow the worked examples", {
  cases <- list(
    list(
      rolled("y", window = 3, lag = 0, min_count = 3),
      gap(2, 2566.67, 2730, 2666.67, 2666.67, 2620, 2650, 2566.67, 2433.33, 2383.33, 2633.33)
    ),
    list(rolled("y", window = 12, lag = 0, min_count = 12), gap(11, 2608.33)),
    list(rolled("y", lag = 3), gap(3, 2400, 2600, 2566.67, 2647.5, 2700, 2625, 2687.5, 2640, 2550)),
    list(
      rolled("m", window = 3, lag = 4),
      gap(4, 2400, 2600, 2566.67, 2730, 2666.67, 2666.67, 2620, 2650)
    ),
    list(rolled("y", lag = 5, min_count = 4), gap(8, 2647.5, 2700, 2625, 2687.5)),
    list(
      rolled("m"), gap(1, 2400, 2600, 2566.67, 2647.5, 2700, 2625, 2687.5, 2640, 2650, 2725, 2700)
    ),
    list(
      rolled("m", window = 5, lag = 0),
      c(2400, 2600, 2566.67, 2647.5, 2640, 2660, 2650, 2690, 2640, 2650, 2725, 2700)
    ),
    list(
      rolled("m", statistics = "mean_deviation"),
      gap(1, 0, 200, 155.56, 197.5, 145, 132.5, 132.5, 85, 100, 25, 0)
    ),
    list(
      rolled("m", statistics = "median_deviation"),
      gap(1, 0, 200, 100, 195, 140, 55, 125, 70, 50, 25, 0)
    ),
    list(
      rolled("m", statistics = "range"), gap(1, 0, 400, 400, 490, 390, 390, 390, 250, 250, 50, 0)
    ),
    list(rolled("m", statistics = "change"), gap(4, 490, -190, 0, -140, 90, NA, NA, NA)),
    list(
      rolled("m", window = 2, stride = 2),
      gap(1, 2400, 2800, 2450, 2845, 2555, 2695, 2680, 2600, 2750, 2700, NA)
    ),
    list(
      rolled("m", decay = 0.5, normalize = FALSE)[c(2, 5:9)],
      c(2400, 1285, 1257.5, 1210, 1253.44, 1256.56)
    ),
    list(
      rolled("m", lag = 4, weights = 7:10 / 10, normalize = FALSE),
      gap(4, 2400, 2480, 2313.33, 2265, 2292.75, 2227.75, 2277.75, 2250.5)
    ),
    list(
      rolled("m", lag = 4, weights = 7:10 / 10),
      gap(4, 2400, 2610.53, 2570.37, 2664.71, 2697.35, 2620.88, 2679.71, 2647.65)
    ),
    list(
      rolled("m", lag = 4, window = Inf),
      gap(4, 2400, 2600, 2566.67, 2647.5, 2640, 2616.67, 2635.71, 2643.75)
    )
  )
  for (case in cases) expect_near(case[[1]], case[[2]], 0.006)
  halves <- rolled("y", statistics = "sum", subsample = 0.5)
  for (i in 5:12) expect_true(halves[[i]] %in% combn(fixture$y[i - 1:4], 2, sum))
})

test_that("grouped windows count their group's rows", {
  data <- cbind(fixture[1:2], class = strsplit("ABABABBBBBAB", "")[[1]])
  step <- add_rolling(time = day, by = class, step = "row", statistics = c("mean", "median", "sum"))
  rec <- fit_recipe(y ~ ., data, step)
  expect_near(
    predict(rec, data)$y_sum_4,
    gap(2, 2400, 2800, 4900, 5690, 8190, 10940, 10840, 10200, 7510, 10050)
  )
  new <- data.frame(day = max(data$day) + 1:4, y = NA, class = c("A", "A", "A", "B"))
  expected <- c(2515, 2553.33, 2580, 2575, 2525, 2550, 2580, 2525, 10060, 7660, 5160, 10300)
  expect_warning(result <- predict(rec, new), class = "prepline_warning_horizon")
  expect_near(result[1:3], expected, 0.006)
})

test_that("every statistic equals frollapply() on shuffled series with gaps", {
  for (window in c(2, 7, 60)) {
    data <- random_panel(window, 150)
    step <- add_rolling(
      time = day, by = shop, window = window, horizon = 2, statistics = names(references),
      probs = 0.3
    )
    result <- added(data, step, formula = y ~ x)
    for (shop in c("a", "c")) {
      own <- data$shop == shop
      filled <- replace(rep(NA, 150 + window + 2), data$t[own] + window + 2, data$y[own])
      for (k in seq_along(references)) {
        of_known <- function(x) {
          as.double(if (k > 1 && all(is.na(x))) NA else references[[k]](x[!is.na(x)]))
        }
        expected <- data.table::frollapply(filled, window, of_known)[data$t[own] + window]
        expect_equal(
          result[[k]][own], replace(expected, is.nan(expected), NA), label = names(result)[[k]]
        )
      }
    }
  }
})

test_that("strides, covariances and expanding windows equal a direct calculation", {
  data <- random_panel(1)
  direct <- function(f, back) {
    mapply(function(t, shop) {
      rows <- na.omit(data[data$shop == shop & data$t %in% (t - back), ])
      if (nrow(rows) > 2) f(rows$y, rows$x) else NA
    }, data$t, data$shop)
  }
  roll <- function(...) {
    added(data, add_rolling(time = t, by = shop, min_count = 3, ...), formula = y ~ x)[[1]]
  }
  expect_equal(roll(statistics = "cov", with = x, window = 9), direct(cov, 1:9))
  expect_equal(roll(statistics = "cor", with = x, window = Inf), direct(cor, 1:99))
  expect_equal(roll(statistics = "median", window = Inf), direct(function(y, x) median(y), 1:99))
  expect_equal(
    roll(statistics = "max", window = 4, stride = 7, lag = 3),
    direct(function(y, x) max(y), 3 + 7 * 0:3)
  )
})

test_that("a long series around a billion stays accurate, after a spike and an infinity too", {
  withr::local_seed(1)
  data <- data.frame(t = 1:200000, x = 1e9 + rnorm(200000))
  data$x[c(100, 5000)] <- c(1e18, Inf)
  result <- added(
    data, add_rolling(x, time = t, window = 50, lag = 0, statistics = c("mean", "sd", "median"))
  )
  for (t in c(150, 5050, 123457, 200000)) {
    x <- data$x[t - 0:49] - 1e9
    expect_near(c(result[[1]][[t]] - 1e9, result[[3]][[t]] - 1e9), c(mean(x), median(x)), 2e-7)
    expect_equal(result[[2]][[t]], sd(x), tolerance = 1e-12)
  }
  expect_identical(result[[1]][5000:5049], rep(Inf, 50))
})
