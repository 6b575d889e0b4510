# What every step that looks back may know, and where its history comes from.

looking_back <- function(horizon, ...) {
  series <- function(make, ...) make(time = day, by = shop, horizon = horizon, ...)
  list(
    lags = series(add_lags, lags = horizon + c(0, 6)),
    differences = series(add_differences, spans = 2),
    rolling = series(add_rolling, window = 5, statistics = c(group_statistics, "change")),
    weighted = series(add_rolling, decay = 0.7, subsample = 0.8, stride = 2),
    paired = series(add_rolling, statistics = "cor", with = x, window = 9),
    expanding = series(add_rolling, window = Inf, statistics = summable_statistics),
    expanding_median = series(add_rolling, window = Inf, statistics = "median"),
    by_row = series(add_rolling, window = c(3, Inf), step = "row"),
    holt_winters = series(add_holt_winters, period = 7),
    trend = list(add_trend(time = day, by = shop, remove = "subtract"), series(add_lags)),
    seasons = list(add_fourier(day, 7), add_calendar())
  )
}

features <- function(rec, ...) {
  result <- suppressMessages(predict(rec, ...))
  unname(data.matrix(result[!names(result) %in% c("x", "y")]))
}

for (name in names(looking_back(3))) {
  test_that(paste(name, "never sees what lies after its horizon"), {
    for (seed in 1:4) {
      data <- random_panel(seed)
      rec <- fit_recipe(y ~ x, data, looking_back(3)[[name]])
      now <- 20 + 13 * seed
      changed <- data
      changed[data$t > now - 3, c("y", "x")] <- list(-1000, 7)
      expect_identical(
        features(rec, changed)[data$t <= now, ], features(rec, data)[data$t <= now, ]
      )
      if (name != "seasons") expect_false(identical(features(rec, changed), features(rec, data)))
    }
  })

  test_that(paste(name, "gives the next periods what the joined series gives"), {
    for (seed in 1:4) {
      data <- random_panel(seed)
      data$y[data$t %in% 58:60 & is.na(data$y)] <- 60
      rec <- fit_recipe(y ~ x, data[data$t <= 60, ], looking_back(3)[[name]])
      joined <- features(rec, data)
      blind <- data$t %in% 61:63
      expect_equal(features(rec, data[blind, names(data) != "y"]), joined[blind, , drop = FALSE])
      expect_equal(features(rec, data[data$t > 60, ]), joined[data$t > 60, , drop = FALSE])
      if (!name %in% "seasons") {
        later <- data$t > 77
        expect_equal(
          features(rec, data[later, names(data) != "y"], history = data[data$t %in% 61:77, ]),
          joined[later, , drop = FALSE]
        )
      }
    }
  })
}

test_that("the fit keeps only the tail", {
  size <- function(days) {
    plan <- looking_back(3)[c("lags", "rolling", "expanding", "holt_winters")]
    length(serialize(fit_recipe(y ~ x, random_panel(1, days, gaps = FALSE), plan), NULL))
  }
  expect_identical(size(2000), size(100))
})

test_that("a row whose history nothing supplies is an error", {
  data <- random_panel(1, gaps = FALSE)
  rec <- fit_recipe(
    y ~ x, data[data$t <= 60, ], add_lags(time = day, by = shop, horizon = 2, lags = 2:4)
  )
  blind <- data[names(data) != "y"]
  expect_refusal(predict(rec, blind[data$t %in% 61:63, ]), "history", "horizon")
  expect_refusal(predict(rec, data[data$t > 70, ]), "history", "history")
  expect_refusal(predict(rec, data[data$t %in% 30:40, ]), "history")
  strangers <- transform(blind[data$t == 61, ], shop = paste("new", shop))
  expect_refusal(predict(rec, strangers), "history")
  expect_message(predict(rec, transform(data, shop = paste("new", shop))), "not seen")
  expect_refusal(predict(rec, transform(data, shop = toupper(shop))), "spelling", "shop")
  expect_warning(predict(rec, transform(data[data$t %in% 61:66, ], y = NA)), "horizon")
  expect_refusal(predict(rec, data[data$t %in% c(1, 30, 50), ]), "history")
  expect_identical(nrow(predict(rec, data[0, ])), 0L)
  expect_identical(features(rec, data[data$t < 9, ]), features(rec, data)[data$t < 9, ])
  expect_identical(
    features(rec, data[data$t == 75, ], history = data[data$t %in% 71:73, ]),
    features(rec, data)[data$t == 75, ]
  )
  expect_refusal(
    cross_validate(y ~ x, data, add_lags(time = day, by = shop)), "fold", "split_forward"
  )
})

test_that("four daily series go from their file to features in one recipe", {
  path <- shared_path("data", "example_dataset.csv")
  series <- function(make, ...) make(time = timestamp, by = segment, horizon = 7, ...)
  plan <- list(
    clean_types(), series(add_lags, lags = c(7, 14)),
    series(add_rolling, window = 28, statistics = c("mean", "sd")),
    add_calendar(features = "weekday_name"), add_fourier(timestamp, 365.24), impute_missing(),
    encode_dummy()
  )
  data <- read_data(path)
  rec <- fit_recipe(target ~ ., data, plan)
  result <- predict(rec, data)
  expect_identical(dim(result), c(1460L, 17L))
  expect_equal(result$target_lag_7[-(1:7)][1:358], data$target[1:358])
  text <- read.csv(path)
  expect_equal(predict(fit_recipe(target ~ ., text, plan), text), result)
  week <- expand.grid(timestamp = as.Date("2020-01-01") + 0:6, segment = unique(data$segment))
  expect_true(all(is.finite(predict(rec, week, as = "matrix"))))
})

test_that("a linear model on these features beats the seasonal naive forecast of wine sales", {
  wine <- read_data(shared_path("data", "monthly_australian_wine_sales.csv"))
  plan <- list(
    add_lags(time = month, horizon = 6, lags = 12),
    add_rolling(time = month, horizon = 6, window = 12), add_fourier(month, 12, order = 6)
  )
  for (folds in c(3, 10)) {
    result <- cross_validate(
      sales ~ ., wine, plan, splits = split_forward(month, folds, horizon = 6)
    )$predictions
    naive <- wine$sales[result$row - 12]
    expect_lt(metric_relative_rmse(result$truth, result$predicted, benchmark = naive), 1)
  }
})

test_that("a part of the history never passes for the whole, nor one series' gaps for another's", {
  data <- data.frame(t = c(1:100, 1, 90:100), s = rep(c("a", "b"), c(100, 12)), y = 1)
  rec <- fit_recipe(y ~ ., data, add_rolling(time = t, by = s, window = Inf, statistics = "count"))
  new <- data.frame(t = 101, s = "a")
  expect_identical(predict(rec, new)[[1]], 100)
  expect_refusal(predict(rec, new, history = data[1:3, ]), "history")
  expect_refusal(predict(rec, transform(new, t = 125)), "history")
})
