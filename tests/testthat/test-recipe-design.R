data <- transform(
  noise_table(),
  client = rep(1:300, 4), day = as.Date("2024-01-01") + shuffled_rows(1200) %/% 10
)

test_that("a fit's group is the group of each step, and stays out of the dot", {
  rec <- shop_recipe(data, group = client)
  by_step <- fit_recipe(y ~ ., data, encode_target(shop, smoothing = 1, group = client))
  expect_identical(predict(rec, data, training = TRUE), predict(by_step, data, training = TRUE))
  screen <- function(step, ...) tidy(fit_recipe(y ~ shop + age, data, step, ...), 1)
  expect_identical(screen(drop_weak(), group = "client"), screen(drop_weak(group = client)))
})

test_that("with a time, a row's code is that of the periods before its own", {
  rec <- shop_recipe(data, time = day)
  expect_false("day" %in% rec$outputs)
  cuts <- quantile(as.double(data$day), 1:5 / 6)
  period <- findInterval(as.double(data$day), cuts, left.open = TRUE)
  expected <- vapply(seq_len(1200), function(i) {
    is_earlier <- period < period[[i]]
    own <- data$y[is_earlier & data$shop == data$shop[[i]]]
    if (any(is_earlier)) mean(c(own, mean(data$y[is_earlier]))) else mean(data$y[period == 0])
  }, 0)
  expect_equal(shop_codes(rec, data), expected)
  expect_equal(shop_codes(rec, data[5:1, ], training = TRUE), expected[5:1])
})

test_that("with both, no code changes with a later period's outcome or its own group's", {
  codes <- function(data) shop_codes(shop_recipe(data, group = client, time = day), data)
  is_late <- data$day > as.Date("2024-04-15")
  is_early <- data$day < as.Date("2024-04-01")
  flipped <- function(rows) transform(data, y = ifelse(rows, 1 - y, y))
  expect_identical(codes(flipped(is_late))[is_early], codes(data)[is_early])
  is_own <- data$client == 7
  is_judged <- is_own & data$day > as.Date("2024-01-25")
  expect_gt(sum(is_judged), 0)
  expect_identical(codes(flipped(is_own))[is_judged], codes(data)[is_judged])
})

test_that("screens learn from the past and are tested on what follows", {
  data$amount <- data$amount + 40 * data$y
  steps <- list(drop_weak(), drop_unrelated(), drop_unimportant())
  for (step in steps) {
    rec <- fit_recipe(y ~ amount + age, data, step, group = client, time = day)
    expect_true("amount" %in% rec$outputs)
  }
})

test_that("the design and the sort of weights survive a file and an update", {
  data$w <- 1 + 9 * (data$y == 0)
  rec <- shop_recipe(data, group = client, time = day, weights = sampling_weights(w))
  path <- withr::local_tempfile(fileext = ".json")
  suppressMessages(write_recipe(rec, path))
  expect_identical(update(read_recipe(path), data)$program, rec$program)
  expect_equal(evidence_sums(rbind(rec$outcome$weights), rec$outcome)[1, ], tabulate(data$y + 1))
})

for_each_dialect("a database follows the same design", function(dialect) {
  data <- transform(data, id = seq_along(y), w = 1 + 9 * (y == 0))
  if (dialect == "sqlite") data$day <- as.double(data$day)
  lazy <- as_lazy(data, dialect)
  for (group in list(NULL, "client")) {
    fit <- function(data) {
      fit_recipe(
        y ~ shop, data, encode_target(),
        group = group, time = day, weights = sampling_weights(w)
      )
    }
    coded <- dplyr::collect(predict(fit(lazy), lazy, keep = "id", training = TRUE))
    expect_equal(coded$shop[order(coded$id)], shop_codes(fit(data), data))
  }
})

test_that("a design that cannot be followed names its column", {
  expect_refusal(shop_recipe(data, group = nobody), "absent", "nobody")
  expect_refusal(shop_recipe(data, time = shop), "type", "shop")
  expect_refusal(shop_recipe(data, group = y), "leak", "y")
  data$day[[3]] <- NA
  expect_refusal(shop_recipe(data, time = day), "folds", "day")
})
