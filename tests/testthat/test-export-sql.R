for (name in names(contract_steps())) {
  step <- contract_steps()[[name]]

  for_each_dialect(paste(name, "gives in SQL what it gives in R"), function(dialect) {
    local_contract(step)
    data <- hostile_table()
    if (step$type == "encode_dummy" && dialect == "spark") data[[5]] <- sub("[$]", "", data[[5]])
    rec <- fit_contract(step, data)
    new <- probing_rows(rec)
    ledger <- if (name == "add_rates") contract_ledger()[c(1, 9, 50), ] else contract_ledger()
    tables <- if (!is.null(step$options$table$time)) upload(ledger, dialect)
    sql <- function() {
      suppressMessages(
        as_sql(rec, upload(new, dialect), dialect, keep = c("y", "id"), tables = tables)
      )
    }
    if (runs_in(name, dialect)) {
      expect_same_rows(run_sql(sql(), dialect), apply_to(rec, new, keep = "id"))
    } else {
      expect_refusal(sql(), "dialect", step$type)
    }
  })

  for_each_dialect(paste(name, "fits in the database as in memory"), function(dialect) {
    local_contract(step)
    data <- transform(contract_table(), w = age %% 3, owner = as.integer(owner))
    data[c("region", "grade")] <- lapply(data[c("region", "grade")], as.character)
    data$y[1:9] <- NA
    expected <- fit_contract(step, data, weights = w)
    fit <- function() fit_contract(step, as_lazy(data, dialect), weights = w)
    if (!fits_in(name, dialect)) {
      expect_refusal(fit(), "dialect")
    } else if (contract$is_dated && dialect == "sqlite") {
      # SQLite has no dates to fit on, but it has their numbers.
      data$day <- as.double(data$day)
      verdict <- function(data) {
        tryCatch(fit_contract(step, data, weights = w)$program$ops, prepline_error_type = class)
      }
      expect_equal(verdict(as_lazy(data, dialect)), verdict(data), tolerance = 1e-9)
    } else {
      expect_equal(learned(fit()), learned(expected), tolerance = 1e-9)
    }
  })
}

for_each_dialect("a chain of steps and a scorecard agree with R", function(dialect) {
  data <- hostile_table(3000)
  rec <- fit_contract(list(
    impute_missing(), merge_rare(), encode_target(5), scale_columns(), encode_dummy(), bin_woe()
  ), data)
  new <- probing_rows(fit_contract(bin_woe(), data))
  table <- upload(new, dialect)
  sql <- as_sql(rec, table, dialect, keep = c("y", "id"))
  expect_same_rows(run_sql(sql, dialect), apply_to(rec, new, keep = "id"))

  card <- fit_scorecard(y ~ . - fold, data, bin_woe(special = list(age = 30)))
  new <- probing_rows(card)
  scored <- function(type) suppressMessages(predict(card, new, type))
  terms <- scored("terms")
  expected <- cbind(
    new["id"], stats::setNames(terms, paste0(names(terms), "_points")),
    score = scored("points"), probability = scored("prob"), scored("reasons")
  )
  expect_same_rows(run_sql(as_sql(card, upload(new, dialect), dialect, "id"), dialect), expected)
})

test_that("a table can be qualified or a query, and an absent column is an error", {
  rec <- fit_recipe(~x, data.frame(x = 1:3), scale_columns())
  name <- upload(data.frame(x = 5L), "sqlite")
  expect_identical(run_sql(as_sql(rec, c("temp", name), "sqlite"), "sqlite")$x, 3)
  expect_identical(run_sql(as_sql(rec, I("SELECT 3 AS x"), "sqlite"), "sqlite")$x, 1)
  expect_error(run_sql(as_sql(rec, I("SELECT 3 AS z"), "sqlite"), "sqlite"), "no such column")
})

# The columns by the points that they cost against their best, and in the card's order if tied.
reasons_by_hand <- function(card, data, size) {
  points <- as.matrix(predict(card, data, "terms"))
  table <- tidy(card)[tidy(card)$n > 0, ]
  best <- tapply(table$points, table$column, max)[colnames(points)]
  reasons <- t(apply(points, 1, function(row) {
    cost <- best - row
    names(cost)[order(-cost)][seq_len(sum(cost > 0))][seq_len(size)]
  }))
  stats::setNames(as.data.frame(reasons), paste0("reason_", seq_len(size)))
}

# The three columns are alike, so their points tie.
tied <- expand.grid(b = c("p", "q"), a = c("p", "q"), c = c("p", "q"), copy = 1:100)
tied$y <- as.double(tied$copy <= 10 + 20 * rowSums(tied[1:3] == "q"))
tied$id <- seq_len(800)
tied_card <- fit_scorecard(y ~ b + a + c, tied)
empty_card <- suppressWarnings(fit_scorecard(y ~ flat, transform(tied, flat = 1)))

test_that("a card's reasons equal a direct calculation", {
  expect_length(unique(as.list(predict(tied_card, tied[8, ], "terms"))), 1)
  expect_identical(
    predict(tied_card, tied, "reasons", n_reasons = 4), reasons_by_hand(tied_card, tied, 4)
  )
  data <- portfolio(1500)
  card <- fit_scorecard(y ~ . - opened, data, whole_points = FALSE)
  expect_identical(predict(card, data, "reasons"), reasons_by_hand(card, data, 3))
  none <- predict(empty_card, tied[1:2, ], "reasons", n_reasons = 1)
  expect_identical(none$reason_1, rep(NA_character_, 2))
})

for_each_dialect("tied reasons, and an empty card's, are as in R", function(dialect) {
  rows <- tied[1:8, ]
  reasons <- function(card) {
    result <- run_sql(as_sql(card, upload(rows, dialect), dialect, "id", n_reasons = 2), dialect)
    result[c("id", "reason_1", "reason_2")]
  }
  expect_same_rows(reasons(tied_card), cbind(rows["id"], reasons_by_hand(tied_card, rows, 2)))
  expect_true(all(is.na(reasons(empty_card)[-1])))
})
