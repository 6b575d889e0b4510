random_ledger <- function(seed) {
  withr::local_seed(seed)
  start <- as.POSIXct("2024-01-01", "UTC")
  list(
    events = data.frame(
      who = sample(c(1:12, NA), 300, TRUE), at = start + 43200 * sample(200, 300, TRUE),
      amount = round(rexp(300), 2)
    ),
    rows = data.frame(
      client = sample(15, 40, TRUE), applied = as.Date(start) + sample(100, 40, TRUE)
    )
  )
}

ledger_recipe <- function(x) {
  fit_recipe(~., x$rows, spending = add_aggregates(x$events,
    n = n(), top = max(amount), recency = min(.age), by = c(client = "who"), time = at,
    cutoff = applied, window = c(10, Inf)
  ))
}

test_that("three clients' transactions reproduce the worked example", {
  transactions <- read_data(shared_path("data", "rosbank.csv"), dates = "dmy")
  names(transactions)[c(6, 8)] <- c("time", "type")
  inflows <- c("DEPOSIT", "C2C_IN", "BACK_TRX")
  cases <- list(
    list(quote(sum(amount)), c(64383, 1955, 19695.61)),
    list(quote(min(amount)), c(767, 199, 1387.61)),
    list(quote(n()), c(5, 5, 5)), list(quote(n_distinct(PERIOD)), c(2, 2, 2)),
    list(quote(n_distinct(MCC)), c(5, 2, 5)), list(quote(n_distinct(type)), c(3, 1, 2)),
    list(quote(n(where = type == "DEPOSIT")), c(1, 0, 0)),
    list(quote(sum(amount, where = type == "POS")), c(7821, 1955, 9695.61)),
    list(quote(floor(range(time))), c(53, 82, 73)),
    list(quote(floor(range(time, where = type == "POS"))), c(45, 82, 73)),
    list(quote(range(time) %/% (n() - 1)), c(13, 20, 18)),
    list(quote(mean(floor(time - min(time)))), c(16.2, 63.4, 46.6)),
    list(quote(mean_deviation(floor(time - min(time)))), c(14.72, 25.36, 29.68)),
    list(quote(mean(floor(min(.age, per = PERIOD) - 1))), c(32.8, 66.4, 191.6)),
    list(quote(mean_deviation(sum(amount, per = PERIOD))), c(20111.68, 242.88, 6778.7472)),
    list(quote(mean(n_distinct(MCC, per = PERIOD))), c(3.4, 1, 2.6)),
    list(quote(mean(n_distinct(MCC, per = PERIOD), each = PERIOD)), c(2.5, 1, 2.5)),
    list(quote(mean(floor(range(time, per = PERIOD)))), c(9.6, 4.8, 10)),
    list(quote(mean(ifelse(type %in% inflows, amount, -amount))), c(-4876.6, -391, -3939.122)),
    list(quote(sum(amount, where = !type %in% inflows)), c(44383, 1955, 19695.61)),
    list(
      quote(
        sum(amount, where = time - min(time) <= 60) / sum(amount, where = time - min(time) <= 180)
      ),
      c(1, .305882, .141484)
    ),
    list(
      quote(
        sum(amount, where = max(time) - time <= 30) / sum(amount, where = max(time) - time <= 60)
      ),
      c(.011913, 1, .92416)
    ),
    list(
      quote(sum(amount, where = time == min(time)) - sum(amount, where = time == max(time))),
      c(19233, 19, -2320)
    )
  )
  clients <- data.frame(cl_id = c(0, 1, 5))
  value <- function(code) {
    step <- add_aggregates(
      transactions, x = !!code, by = cl_id, time = time, cutoff = as.Date("2017-12-06")
    )
    added(clients, step)$x
  }
  for (case in cases) expect_near(value(case[[1]]), case[[2]])
  expect_identical(c(value(quote(mode(type))), value(quote(last(type)))), rep("POS", 6))
  expect_identical(value(quote(first(type))), c("DEPOSIT", "POS", "POS"))
  expect_refusal(value(quote(amount)), "expression", "inside a statistic")
  expect_refusal(value(quote(sum(type))), "expression", "type")
  expect_refusal(value(quote(sum(amount, na.rm = TRUE))), "expression", "always skipped")
})

test_that("aggregates equal a direct calculation, and never see the cut-off or later", {
  for (seed in 1:3) {
    x <- random_ledger(seed)
    rec <- ledger_recipe(x)
    result <- predict(rec, x$rows)
    expect_identical(names(result), c("n_10d", "top_10d", "recency_10d", "n", "top", "recency"))
    for (i in seq_len(nrow(x$rows))) {
      age <- as.double(x$rows$applied[[i]]) - as.double(x$events$at) / 86400
      seen <- which(x$events$who == x$rows$client[[i]] & age > 0 & age <= 10)
      expect_near(
        result[i, 1:3],
        if (length(seen) > 0) {
          c(length(seen), max(x$events$amount[seen]), min(age[seen]))
        } else {
          c(0, NA, NA)
        }
      )
      changed <- transform(
        x$events, amount = ifelse(age > 0, amount, 999),
        who = ifelse(age > 0, who, x$rows$client[[i]])
      )
      expect_identical(predict(rec, x$rows[i, ], tables = changed), result[i, ])
    }
  }
})

test_that("later rows need fresh transactions", {
  x <- random_ledger(1)
  rec <- ledger_recipe(x)
  later <- data.frame(client = c(1, 1), applied = as.Date(c("2025-01-05", NA)))
  expect_warning(predict(rec, later), class = "prepline_warning_stale")
  fresh <- data.frame(who = 1L, at = as.POSIXct("2025-01-01", "UTC"), amount = 7)
  expect_near(predict(rec, later, tables = list(spending = fresh))[1:3], c(1, NA, 7, NA, 4, NA))
  expect_identical(predict(rec, later, tables = fresh[0, ])$n, c(0, NA))
  expect_refusal(predict(rec, later, tables = fresh[-3]), "absent", "amount")
  expect_refusal(predict(rec, later, tables = list(typo = fresh)), "step")
})
