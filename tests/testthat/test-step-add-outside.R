test_that("a day's own transactions are not known at a time on that day", {
  events <- data.frame(id = 1, day = as.Date("2024-01-01") + 0:1)
  rows <- data.frame(id = 1, at = as.POSIXct("2024-01-02 09:00", "Asia/Tokyo"))
  expect_identical(
    added(rows, add_aggregates(events, n = n(), by = id, time = day, cutoff = at))$n, 1
  )
})

test_that("a behavioural scorecard is scored, monitored and refitted on fresh transactions", {
  withr::local_seed(1)
  clients <- data.frame(id = 1:400, day = as.Date("2024-03-01"), bad = 0:1)
  events <- data.frame(id = rep(1:400, rpois(400, 2 + 3 * clients$bad)), at = as.Date("2024-02-20"))
  card <- fit_scorecard(
    bad ~ ., clients,
    add_aggregates(events, k = n(), by = id, time = at, cutoff = day, window = 30),
    method = "woe"
  )
  later <- transform(clients, day = day + 365)
  fresh <- transform(events, at = at + 365)
  expect_identical(predict(card, later, tables = fresh), predict(card, clients))
  expect_gt(monitor(card, later, tables = fresh)$periods$gini, 0.6)
  for (refit in c("all", "coefficients")) {
    expect_equal(
      coef(update(card, later, refit = refit, tables = fresh)), coef(card), tolerance = 1e-3
    )
  }
  expect_warning(update(card$recipe, later), class = "prepline_warning_stale")
  padded <- transform(events, id = sprintf("%05d", id))
  expect_identical(predict(card, clients, tables = padded), predict(card, clients))
  others <- transform(events, id = id + 1000)
  expect_warning(predict(card, clients, tables = others), class = "prepline_warning_unmatched")
  expect_refusal(
    fit_recipe(~., clients[1], scale_columns(), add_joined(clients, by = id)), "type", "before"
  )
})
